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
 * Exclusive flocks on files or folders, all or none, for `using`. Not re-entrant.
 * A missing lock file is created, and never removed: a second inode would be a second lock.
 */
export class LockSet implements Disposable {
  private readonly held: number[] = [];
  private lastTried = '';

  private constructor(
    private readonly lockPaths: readonly string[],
    private readonly tryLockDescriptor: (descriptor: number) => boolean,
  ) {}

  static async of(lockPaths: readonly string[]): Promise<LockSet> {
    return new LockSet(lockPaths, (await import('./native-lock')).tryLockDescriptor);
  }

  /** Never waits. */
  tryTake(): boolean {
    const isTaken = this.lockPaths.every((lockPath) =>
      withFileErrors((this.lastTried = lockPath), () => {
        const descriptor = openLock(lockPath);
        this.held.push(descriptor);
        return this.tryLockDescriptor(descriptor);
      }),
    );
    if (!isTaken) this[Symbol.dispose]();
    return isTaken;
  }

  /** Repeats an attempt, which calls `tryTake`, until it has got the locks. */
  async whenFree(attempt: () => boolean | Promise<boolean>, timeoutMs = LOCK_TIMEOUT_MS): Promise<void> {
    let deadline: number | undefined;
    while (!(await attempt())) {
      deadline ??= performance.now() + timeoutMs;
      if (performance.now() >= deadline) throw lockTimeout(this.lastTried, timeoutMs);
      await sleep(POLL_MS);
    }
  }

  [Symbol.dispose](): void {
    for (const descriptor of this.held.splice(0)) fs.closeSync(descriptor);
  }
}

export async function takeLock(lockPath: string, timeoutMs?: number): Promise<Disposable> {
  const locks = await LockSet.of([lockPath]);
  try {
    await locks.whenFree(() => locks.tryTake(), timeoutMs);
    return locks;
  } catch (error) {
    locks[Symbol.dispose]();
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
