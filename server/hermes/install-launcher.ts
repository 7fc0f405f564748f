import fs from 'node:fs';
import path from 'node:path';
import { userHome, type Environment } from '@/server/system/environment';
import { findPrograms, isProgram, programsIn } from '@/server/system/find-program';
import { sha256 } from '@/server/system/hash';
import { isWithin, realPath } from '@/server/system/paths';
import { valueAt } from './config';
import type { Home } from './home';
import { asText, readStatusJson, readStatusText } from './status-file';

/** What follows the install's folder in a path to one of its programs. */
const INSIDE_INSTALL = /\/(?:\.?venv\/bin\/[^/]+|\.hermes\/bin\/hermes|hermes_cli\/main\.py|hermes)$/;

/** The in-tree environment of the older generation. */
export function findVenv(directory: string): string | undefined {
  return ['venv', '.venv']
    .map((name) => path.join(directory, name))
    .find((venv) => isProgram(venvProgram(venv, 'python')));
}

export function venvProgram(venv: string, name: string): string {
  return process.platform === 'win32' ? path.join(venv, 'Scripts', `${name}.exe`) : path.join(venv, 'bin', name);
}

/** The name under which the newer generation files what it knows of a checkout. */
export function installKey(directory: string): string {
  return sha256(directory).slice(0, 16);
}

/** The Python that has the install's packages. */
export function findInterpreter(directory: string, generation: string, home: Home, env: Environment) {
  const environment = (generation === 'pm' ? selectedEnvironment(directory, home) : undefined) ?? findVenv(directory);
  if (environment) return venvProgram(environment, 'python');
  return generation === 'pm' ? findBasePython(home, env) : undefined;
}

/** The Python that the newer generation downloads, which has no packages. */
export function findBasePython(home: Home, env: Environment): string | undefined {
  const tools = env.HERMES_RUNTIME_DIR || path.join(home.root, 'tools');
  const entry = asText(valueAt(readStatusJson(path.join(tools, 'facts.json')), 'packages.python.entry'));
  if (!entry) return undefined;
  return [path.join(tools, entry, 'bin', 'python3'), path.join(tools, entry, 'python.exe')].find(isProgram);
}

export function findOwnLauncher(directory: string, generation: string, home: Home, env: Environment) {
  const bound = programsIn(path.join(directory, '.hermes', 'bin'), 'hermes');
  const inVenv = ['venv', '.venv'].map((name) => venvProgram(path.join(directory, name), 'hermes'));
  // After a change of generation, the other one's launcher can still be lying about.
  const own = (generation === 'pm' ? [...bound, ...inVenv] : [...inVenv, ...bound]).find(
    (launcher) => isProgram(launcher) && !runsAnotherInstall(launcher, directory, env),
  );
  if (own || home.source === 'demo') return own;
  return listWrappers(env).find((wrapper) => foldersNamedBy(wrapper, env).includes(directory));
}

/** In a copy of an install, the launcher still names the original's Python, and would update the original. */
function runsAnotherInstall(launcher: string, directory: string, env: Environment): boolean {
  return foldersNamedBy(launcher, env).some((folder) => folder !== directory && isInstall(folder));
}

export function isInstall(directory: string): boolean {
  return fs.existsSync(path.join(directory, 'hermes_cli', 'main.py'));
}

/** Each `hermes` on PATH, and the installer's, which a service's PATH often lacks. */
export function listWrappers(env: Environment): string[] {
  const installed = programsIn(path.join(userHome(env), '.local', 'bin'), 'hermes');
  return [...new Set([...findPrograms('hermes', env), ...installed])];
}

/** The real paths of the folders that a wrapper links into or mentions. */
export function foldersNamedBy(wrapper: string, env: Environment): string[] {
  const script = (readStatusText(wrapper) ?? '').replace(/\$HOME\b|\$\{HOME\}/g, () => userHome(env));
  const mentions = script.matchAll(/"(\/[^"\n\0]+)"|'(\/[^'\n\0]+)'|(?<![\w"'}])(\/[^\s"';\0]+)/g);
  const paths = [realPath(wrapper), ...Array.from(mentions, (match) => match[1] ?? match[2] ?? match[3] ?? '')];
  return paths.map((mention) => realPath(mention.replace(INSIDE_INSTALL, '')));
}

function selectedEnvironment(directory: string, home: Home): string | undefined {
  const record = path.join(home.root, 'installs', installKey(directory));
  const named = asText(valueAt(readStatusJson(path.join(record, 'facts.json')), 'packages.venv.environment'));
  if (!named) return undefined;
  const environment = realPath(path.resolve(record, named));
  const isOwn = isWithin(realPath(path.join(record, 'environments')), environment);
  return isOwn && fs.existsSync(path.join(environment, 'pyvenv.cfg')) ? environment : undefined;
}
