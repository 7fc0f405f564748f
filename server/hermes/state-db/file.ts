import fs from 'node:fs';
import path from 'node:path';
import { orNothing } from '@/server/rules/errors';
import { errnoOf } from '@/server/system/fs-errors';
import type { Profile } from '../profiles';

// Only `stat` here. Opening one of SQLite's files and closing it again would drop this process's locks on it.

/** A commit becomes visible a little after its last write to the log, with no further change to any file's metadata. */
const SETTLING_MS = 1000;

export function stateDbPath(profile: Profile): string {
  return path.join(profile.path, 'state.db');
}

/** Changes with each write, and ends in "?" until the writes have settled. Our own reading never changes it. */
export function stateDbStamp(profile: Profile): string | undefined {
  try {
    const main = fs.statSync(stateDbPath(profile), { throwIfNoEntry: false });
    if (!main?.size) return undefined;
    // SQLite keeps the log beside the real file. A reader creates an empty one.
    const log = fs.statSync(`${fs.realpathSync.native(stateDbPath(profile))}-wal`, { throwIfNoEntry: false });
    const files = log?.size ? [main, log] : [main];
    const settling = files.some((file) => Math.abs(Date.now() - file.mtimeMs) < SETTLING_MS);
    return files.map((file) => `${file.ino}:${file.mode}:${file.size}:${file.mtimeMs}`).join() + (settling ? '?' : '');
  } catch (error) {
    // Opening it will say what is wrong.
    return errnoOf(error) ?? 'unreadable';
  }
}

export function stateDbIdentity(profile: Profile): string {
  const stats = orNothing(() => fs.statSync(stateDbPath(profile)));
  return stats ? `${stats.dev}:${stats.ino}` : 'unknown';
}
