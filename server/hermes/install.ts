import fs from 'node:fs';
import path from 'node:path';
import { AppError } from '@/server/rules/errors';
import { resolveUserPath, type Environment } from '@/server/system/environment';
import { isWithin, realPath } from '@/server/system/paths';
import type { Home } from './home';
import { findInterpreter, findOwnLauncher, foldersNamedBy, isInstall, listWrappers } from './install-launcher';
import { detectMethod, type InstallMethod } from './install-method';
import { readVersion } from './install-version';
import type { Profile } from './profiles';

const SYSTEM_INSTALLS = ['/usr/local/lib/hermes-agent', '/opt/hermes'];

/** The part of a service's context that says where Hermes is. */
export interface HomeAndEnv {
  home: Home;
  env: Environment;
}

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
  const named = namedInstall({ home, env });
  if (named !== undefined && (!env.MEMDESK_INSTALL_DIR?.trim() || !isInstall(named))) {
    const path = resolveUserPath(env.MEMDESK_INSTALL_DIR ?? '', env);
    const message = `${path} is not a Hermes install: it has no hermes_cli/main.py. Check --install-dir.`;
    throw new AppError('not_an_install', message, { path });
  }
  const directory = named ?? candidates(home, env).find(isInstall);
  return directory === undefined ? undefined : describeInstall({ home, env }, realPath(directory));
}

/** The folder that --install-dir names. */
export function namedInstall({ home, env }: HomeAndEnv): string | undefined {
  const named = home.source === 'demo' ? undefined : env.MEMDESK_INSTALL_DIR;
  return named === undefined ? undefined : realPath(resolveUserPath(named, env));
}

/** The install, for a caller that only reads it. */
export function expectInstall({ home, env }: HomeAndEnv): Install {
  const install = findInstall(home, env);
  if (install) return install;
  const message = `No Hermes install was found for ${home.root}. Name its folder with --install-dir.`;
  throw new AppError('install_not_found', message, { path: home.root });
}

/** The install, which the caller is about to run or change. */
export function requireInstall(where: HomeAndEnv): Install {
  const install = expectInstall(where);
  assertMayChange(install);
  return install;
}

export function assertMayChange(install: Install): void {
  if (!install.mayChange) throw installNotNamed(install);
}

export function launcherMissing(path: string, advice = 'Run the Hermes installer again to get one.'): AppError {
  const message = `The install at ${path} has no hermes launcher of its own. ${advice}`;
  return new AppError('launcher_missing', message, { path });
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

/** Also for a checkout known from a restore point, which may be too broken to be found. */
export function describeInstall({ home, env }: HomeAndEnv, folder: string): Install {
  const directory = realPath(folder);
  const generation = fs.existsSync(path.join(directory, 'pm', 'lock.json')) ? 'pm' : 'venv';
  const isNamed = namedInstall({ home, env }) === folder;
  return {
    directory,
    generation,
    method: detectMethod(directory, home, env),
    version: readVersion(directory),
    launcher: findOwnLauncher(directory, generation, home, env),
    python: findInterpreter(directory, generation, home, env),
    flat: isWithin(directory, home.root),
    mayChange: isNamed || isWithin(home.root, folder) || !['flag', 'demo'].includes(home.source),
  };
}

function candidates(home: Home, env: Environment): string[] {
  const inHome = [path.join(home.root, 'hermes-agent'), home.root];
  if (home.source === 'demo') return inHome;
  const hinted = env.HERMES_INSTALL_DIR ? [resolveUserPath(env.HERMES_INSTALL_DIR, env)] : [];
  const termux = env.PREFIX ? [path.join(env.PREFIX, 'lib', 'hermes-agent')] : [];
  const first = home.source === 'flag' ? [...inHome, ...hinted] : [...hinted, ...inHome];
  const wrapped = listWrappers(env).flatMap((wrapper) => foldersNamedBy(wrapper, env));
  return [...first, ...wrapped, ...SYSTEM_INSTALLS, ...termux];
}
