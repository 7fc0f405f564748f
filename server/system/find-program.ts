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

/** A program's file name on this platform. Batch files do not count, since they need a shell. */
export function programName(name: string): string {
  return process.platform === 'win32' ? `${name}.exe` : name;
}

/** Every match on PATH, in order. Relative entries are passed over: they would run whatever the current folder holds. */
export function findPrograms(name: string, env: Environment): string[] {
  return (env.PATH ?? env.Path ?? '')
    .split(path.delimiter)
    .filter((directory) => path.isAbsolute(directory))
    .map((directory) => path.join(directory, programName(name)))
    .filter(isProgram);
}
