import path from 'node:path';
import { sha256 } from '@/server/system/hash';
import { withLock } from '@/server/system/lock';
import { ensureDirectory, writeFileAtomic } from '@/server/system/write-file';
import type { Context } from '../../context';

const LOCK_TIMEOUT_MS = 30_000;

/** An empty file that is replaced when a profile's sessions change, so that pollers need not open the database. */
export function markerPath(ctx: Context, profilePath: string): string {
  return path.join(ctx.dataDirectory, 'agent-sessions', sha256(profilePath).slice(0, 16));
}

/** Runs one change to a profile's sessions at a time, across processes, and tells whoever watches them. */
export async function changeSessions<T>(ctx: Context, profilePath: string, change: () => Promise<T>): Promise<T> {
  const marker = markerPath(ctx, profilePath);
  ensureDirectory(path.dirname(marker));
  const run = async () => {
    // Before as well as after, so that a crash just past the commit does not hide the change.
    writeFileAtomic(marker, '');
    try {
      return await change();
    } finally {
      writeFileAtomic(marker, '');
    }
  };
  return withLock(`${marker}.lock`, run, LOCK_TIMEOUT_MS);
}
