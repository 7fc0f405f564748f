import fs from 'node:fs';
import path from 'node:path';
import { AppError } from '@/server/rules/errors';
import { resolveUserPath, type Environment } from '@/server/system/environment';
import { isWithin, realPath } from '@/server/system/paths';
import type { Home } from './home';
import {
  findInstallLauncher,
  findInterpreter,
  installsNamedByWrappers,
  isInstall,
  listWrappers,
} from './install-launcher';
import { detectMethod, type InstallMethod } from './install-method';
import { readVersion } from './install-version';
import type { Profile } from './profiles';

/** What --install-dir sets. */
export const INSTALL_DIR_VARIABLE = 'MEMDESK_INSTALL_DIR';
const SYSTEM_INSTALLS = ['/usr/local/lib/hermes-agent', '/opt/hermes'];

export interface Install {
  /** The real path of the folder that holds `hermes_cli/`. */
  directory: string;
  /** `venv` keeps its packages in the checkout. `pm`, the newer one, has a package manager of its own. */
  generation: 'venv' | 'pm';
  method: InstallMethod;
  version?: string;
  /** The `hermes` program that runs this very install. */
  launcher?: string;
  python?: string;
  /** The checkout is, or holds, the home itself. */
  flat: boolean;
  /** False when the home came from --home, and the install is outside it and was not named. Then only read it. */
  mayChange: boolean;
}

/** The install that belongs to a home. It only reads files, and starts nothing. */
export function findInstall(home: Home, env: Environment): Install | undefined {
  const named = home.source === 'demo' ? undefined : env[INSTALL_DIR_VARIABLE];
  if (named !== undefined) {
    const directory = resolveUserPath(named, env);
    if (named.trim() !== '' && isInstall(directory)) return describeInstall(directory, home, env, true);
    const message = `${directory} is not a Hermes install: it has no hermes_cli/main.py. Check --install-dir.`;
    throw new AppError('not_an_install', message, { path: directory });
  }
  const directory = candidates(home, env).find(isInstall);
  return directory === undefined ? undefined : describeInstall(directory, home, env, false);
}

/** The install, which the caller is about to run or change. */
export function requireInstall(home: Home, env: Environment): Install {
  const install = findInstall(home, env);
  if (!install) {
    const message = `No Hermes install was found for ${home.root}. Name its folder with --install-dir.`;
    throw new AppError('install_not_found', message, { path: home.root });
  }
  if (!install.mayChange) throw installNotNamed(install);
  return install;
}

export function installNotNamed({ directory }: Install): AppError {
  const message =
    `The install at ${directory} is outside the home that --home names, so memdesk leaves it alone. ` +
    `To use it, add --install-dir ${directory}.`;
  return new AppError('install_not_named', message, { path: directory });
}

/** A `hermes` that may be run for this home. One that is merely on PATH counts only for the user's own home. */
export function findLauncher(home: Home, env: Environment): string | undefined {
  const install = findInstall(home, env);
  if (install?.launcher && install.mayChange) return install.launcher;
  return home.source === 'flag' || home.source === 'demo' ? undefined : listWrappers(env)[0];
}

/** The environment in which a launcher acts on one profile, and asks nothing. */
export function launcherEnvironment(profile: Pick<Profile, 'path'>, env: Environment): Environment {
  const { _HERMES_GATEWAY, MEMDESK_TOKEN, PYTHONHOME, PYTHONPATH, ...rest } = env;
  return {
    ...rest,
    HERMES_HOME: profile.path,
    HERMES_NONINTERACTIVE: '1',
    GIT_TERMINAL_PROMPT: '0',
    PYTHONUNBUFFERED: '1',
    PYTHONIOENCODING: 'utf-8',
    NO_COLOR: '1',
  };
}

export function describeInstall(folder: string, home: Home, env: Environment, named: boolean): Install {
  const directory = realPath(folder);
  const generation = fs.existsSync(path.join(directory, 'pm', 'lock.json')) ? 'pm' : 'venv';
  return {
    directory,
    generation,
    method: detectMethod(directory, home, env),
    version: readVersion(directory),
    launcher: findInstallLauncher(directory, generation, home, env),
    python: findInterpreter(directory, generation, home, env),
    flat: isWithin(directory, home.root),
    mayChange: named || isWithin(home.root, directory) || !['flag', 'demo'].includes(home.source),
  };
}

function candidates(home: Home, env: Environment): string[] {
  const inHome = [path.join(home.root, 'hermes-agent'), home.root];
  if (home.source === 'demo') return inHome;
  const hinted = env.HERMES_INSTALL_DIR ? [resolveUserPath(env.HERMES_INSTALL_DIR, env)] : [];
  const termux = env.PREFIX ? [path.join(env.PREFIX, 'lib', 'hermes-agent')] : [];
  const first = home.source === 'flag' ? [...inHome, ...hinted] : [...hinted, ...inHome];
  return [...first, ...installsNamedByWrappers(env), ...SYSTEM_INSTALLS, ...termux];
}
