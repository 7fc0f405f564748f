import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { SPILL_KEYS, spillFolderName } from '@/server/rules/providers/spill';
import { resolveUserPath, type Environment } from '@/server/system/environment';
import { linkStatOf, listNames } from '@/server/system/read-file';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import type { Config } from './config';
import type { Profile } from './profiles';

export interface SpillFile {
  session: string;
  name: string;
  path: string;
  bytes: number;
  modifiedAt: string;
}

const FILE_NAME = /^[0-9a-f]{32}\.txt$/;

export function spillDirectory(profile: Profile, config: Config, env: Environment): string {
  const named = config.get(SPILL_KEYS.directory);
  return resolveInProfile(profile, typeof named === 'string' && named !== '' ? named : 'hook_outputs', env);
}

/** Hermes takes a relative path from wherever it was started, which cannot be known. The profile is the best guess. */
export function resolveInProfile(profile: Profile, named: string, env: Environment): string {
  return named.startsWith('~') ? resolveUserPath(named, env) : path.resolve(profile.path, named);
}

export function newSpillPath(directory: string, sessionId?: string): string {
  return path.join(directory, spillFolderName(sessionId), `${randomBytes(16).toString('hex')}.txt`);
}

export function writeSpillFile(file: string, text: string): void {
  ensureDirectory(path.dirname(file));
  writeFileAtomic(file, text.endsWith('\n') ? text : `${text}\n`);
}

/**
 * Newest first. The directory can be any folder of the user's, so only regular files with Hermes's kind of name
 * count, and no link is followed. Whatever reads or deletes a spill file picks it from this list.
 */
export function listSpillFiles(directory: string): SpillFile[] {
  const statOfLink = (...parts: string[]) => linkStatOf(path.join(directory, ...parts));
  return listNames(directory)
    .filter((session) => statOfLink(session)?.isDirectory())
    .flatMap((session) =>
      listNames(path.join(directory, session)).flatMap((name) => {
        const stats = FILE_NAME.test(name) ? statOfLink(session, name) : undefined;
        if (!stats?.isFile()) return [];
        const file = path.join(directory, session, name);
        return { session, name, path: file, bytes: stats.size, modifiedAt: stats.mtime.toISOString() };
      }),
    )
    .sort((a, b) => b.modifiedAt.localeCompare(a.modifiedAt));
}
