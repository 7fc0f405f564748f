import fs from 'node:fs';
import path from 'node:path';
import { AppError } from '@/server/rules/errors';
import { resolveUserPath, userHome, type Environment } from '@/server/system/environment';
import { isDirectory } from '@/server/system/read-file';

export interface HomeFolder {
  /** The real path of the folder that is profile `default` and holds `profiles/`. */
  root: string;
  /** Set when the home was named by a profile's own folder, which beats `active_profile`. */
  pinnedProfile?: string;
  /** With `flag`, an install outside the home is changed only when named. With `demo`, never. */
  source: 'flag' | 'environment' | 'default' | 'demo';
}

export interface Home extends HomeFolder {
  /** The folder of ours that remembers which profile is which. */
  registry: string;
}

export function defaultHomePath(env: Environment): string {
  const suffix = env.HERMES_DATA_DIR_SUFFIX ?? '';
  if (process.platform !== 'win32') return path.join(userHome(env), `.hermes${suffix}`);
  const current = path.join(env.LOCALAPPDATA ?? path.join(userHome(env), 'AppData', 'Local'), `hermes${suffix}`);
  const legacy = path.join(userHome(env), '.hermes');
  return !isDirectory(current) && isDirectory(legacy) ? legacy : current;
}

/** The home named by `--home`, else by HERMES_HOME, else Hermes's default. It must exist. */
export function findHome(flag: string | undefined, env: Environment): HomeFolder {
  if (flag !== undefined) {
    if (flag.trim() === '') throw new AppError('invalid_input', 'The home must name a folder, but it is empty.');
    return openHome(resolveUserPath(flag, env), 'flag');
  }
  const variable = env.HERMES_HOME?.trim();
  if (!variable) return openHome(defaultHomePath(env), 'default');
  const expanded = variable.replace(/\$\{?(\w+)\}?/g, (whole, name: string) => env[name] ?? whole);
  return openHome(resolveUserPath(expanded, env), 'environment');
}

export function openHome(directory: string, source: Home['source']): HomeFolder {
  if (!isDirectory(directory)) {
    const message =
      `There is no Hermes home at ${directory}. Name yours with --home or HERMES_HOME, ` +
      'or try memdesk with "memdesk serve --demo".';
    throw new AppError('home_not_found', message, { path: directory, source });
  }
  const parent = path.dirname(directory);
  if (path.basename(parent) !== 'profiles') return { root: fs.realpathSync(directory), source };
  return { root: fs.realpathSync(path.dirname(parent)), pinnedProfile: path.basename(directory), source };
}
