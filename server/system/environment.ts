import os from 'node:os';
import path from 'node:path';

/** Environment variables are handed down from the entry point, so that the demo and tests can have their own. */
export type Environment = Readonly<Record<string, string | undefined>>;

export function userHome(env: Environment): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || os.homedir();
}

export function expandHome(value: string, env: Environment): string {
  return value.replace(/^~(?=$|[/\\])/, () => userHome(env));
}

/** An absolute path, with a leading `~` expanded. */
export function resolveUserPath(value: string, env: Environment): string {
  return path.resolve(expandHome(value, env));
}
