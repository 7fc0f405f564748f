import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from './environment';

export function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** On Windows a launcher can be a batch file, as npm's are. */
export function programsIn(directory: string, name: string): string[] {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  return endings.map((ending) => path.join(directory, name + ending)).filter(isProgram);
}

/** Windows calls it "Path", and only the process's own environment ignores the case. */
export function searchPath(env: Environment): string {
  return env.PATH ?? env.Path ?? '';
}

/** Every match on PATH, in order. Relative entries are passed over: they would run whatever the current folder holds. */
export function findPrograms(name: string, env: Environment): string[] {
  return searchPath(env)
    .split(path.delimiter)
    .filter((directory) => path.isAbsolute(directory))
    .flatMap((directory) => programsIn(directory, name));
}
