import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AppError } from '@/server/rules/errors';
import { LOCK_TIMEOUT_MS } from '@/server/rules/limits';
import { withFileErrors } from './fs-errors';
import { statOf } from './read-file';
import { copyOwner } from './write-file';

const POLL_MS = 2;

/**
 * Takes an exclusive flock on a file or folder, for `using`. Not re-entrant.
 * A missing lock file is created, and never removed: a second inode would be a second lock.
 */
export async function takeLock(lockPath: string, timeoutMs = LOCK_TIMEOUT_MS): Promise<Disposable> {
  const { tryLockDescriptor } = await import('./native-lock');
  const descriptor = withFileErrors(lockPath, () => openLock(lockPath));
  const release = () => fs.closeSync(descriptor);
  try {
    const deadline = performance.now() + timeoutMs;
    while (!withFileErrors(lockPath, () => tryLockDescriptor(descriptor))) {
      if (performance.now() >= deadline) throw lockTimeout(lockPath, timeoutMs);
      await sleep(POLL_MS);
    }
    return { [Symbol.dispose]: release };
  } catch (error) {
    release();
    throw error;
  }
}

export async function withLock<T>(lockPath: string, work: () => T | Promise<T>, timeoutMs?: number): Promise<T> {
  using _lock = await takeLock(lockPath, timeoutMs);
  return await work();
}

function openLock(lockPath: string): number {
  const existing = statOf(lockPath);
  if (existing?.isDirectory()) return fs.openSync(lockPath, 'r');
  if (existing) {
    try {
      // NFS grants an exclusive lock only to a descriptor that can write.
      return fs.openSync(lockPath, 'r+');
    } catch {
      return fs.openSync(lockPath, 'r');
    }
  }
  const descriptor = fs.openSync(lockPath, 'a', 0o600);
  copyOwner(descriptor, fs.statSync(path.dirname(lockPath)));
  return descriptor;
}

function lockTimeout(lockPath: string, timeoutMs: number): AppError {
  const seconds = timeoutMs / 1000;
  const message =
    `Another program has held the lock ${lockPath} for ${seconds} s, so nothing was changed. ` +
    'Try again; if it stays held, restart Hermes. Do not delete the lock file.';
  return new AppError('lock_timeout', message, { path: lockPath, seconds });
}
