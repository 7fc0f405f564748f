import { stateDbPath } from '@/server/hermes/state-db/file';
import { AppError } from '@/server/rules/errors';
import { countSessions, indexBytes, isIndexDamage, isSweepDue, readIndex } from '@/server/storage/search-index/files';
import { readSearchSettings } from '@/server/storage/search-index/settings';
import { explainFileError } from '@/server/system/fs-errors';
import { fingerprint } from '@/server/system/read-file';
import type { Context, Resource } from '../../context';
import { stampOf, type Problems, type Scope } from '../scopes';
import { indexer, type Request } from './indexer';

export interface Progress {
  total: number;
  pending: number;
  unreadable: number;
  /** `settling`: it has all that could be read at the time, but a write may have been on its way. */
  state: 'behind' | 'settling' | 'whole';
  sweepDue: boolean;
}

const NO_INDEX: Progress = { total: 0, pending: 0, unreadable: 0, state: 'behind', sweepDue: false };

export function readProgress(ctx: Context, scope: Scope): Progress {
  const stamp = stampOf(ctx, scope);
  const { toolOutput } = readSearchSettings(ctx.dataDirectory);
  try {
    const progress = readIndex(scope.file, (database, saved): Progress => {
      const pending = countSessions(database, 'pending');
      const isBehind = pending > 0 || saved.toolOutput !== toolOutput || settled(saved.stamp) !== settled(stamp);
      return {
        total: countSessions(database),
        pending,
        unreadable: countSessions(database, 'unreadable'),
        state: isBehind ? 'behind' : saved.stamp === stamp ? 'whole' : 'settling',
        sweepDue: isSweepDue(saved, stamp),
      };
    });
    return progress ?? NO_INDEX;
  } catch (error) {
    if (!isIndexDamage(error)) throw explainFileError(error, scope.file);
    return NO_INDEX;
  }
}

const wholeIndexes: Resource<Map<string, { basis: string; progress: Progress }>> = { open: () => new Map() };

/** Opening an index costs a fifth of a quick search, and one that is whole stays so until it or its source changes. */
function recallProgress(ctx: Context, scope: Scope): Pick<Progress, 'state' | 'unreadable'> {
  const { toolOutput } = readSearchSettings(ctx.dataDirectory);
  const basis = [stampOf(ctx, scope), toolOutput, fingerprint(scope.file), indexBytes(scope.file)].join();
  const known = ctx.use(wholeIndexes).get(scope.file);
  if (known?.basis === basis) return known.progress;
  const progress = readProgress(ctx, scope);
  if (progress.state === 'whole' && progress.unreadable === 0)
    ctx.use(wholeIndexes).set(scope.file, { basis, progress });
  return progress;
}

/** Starts the worker on each index that is behind, and waits a little for it. True if some still is. */
export async function catchUp(ctx: Context, scopes: readonly Scope[], problems: Problems): Promise<boolean> {
  const behind = await Promise.all(
    scopes.map((scope) =>
      problems.attempt(scope, async () => {
        const progress = recallProgress(ctx, scope);
        if (progress.state === 'settling') nudgeIndex(ctx, scope);
        if (progress.state === 'behind' && !(await awaitIndex(ctx, scope))) return true;
        requireReadable(progress.state === 'behind' ? readProgress(ctx, scope) : progress, scope);
        return false;
      }),
    ),
  );
  return behind.includes(true);
}

/** How this thread reaches the indexer. A thread that only reads puts a call to the main thread in its place. */
export const indexerLink: Resource<{ wait: (scope: Scope, request?: Request) => Promise<boolean> }> = {
  open: (ctx) => ({ wait: (scope, request) => ctx.use(indexer).wait(scope, request) }),
};

export function awaitIndex(ctx: Context, scope: Scope, request?: Request): Promise<boolean> {
  return ctx.use(indexerLink).wait(scope, request);
}

/** Does not wait. A failure is kept for the next search that does. */
export function nudgeIndex(ctx: Context, scope: Scope, request?: Request): void {
  awaitIndex(ctx, scope, request).catch(() => undefined);
}

export function requireReadable({ unreadable }: Pick<Progress, 'unreadable'>, { profile }: Scope): void {
  if (unreadable === 0) return;
  const reason = `${unreadable} of its sessions cannot be read`;
  const message = `${stateDbPath(profile)} is damaged: ${reason}. The others are searched as usual.`;
  throw new AppError('state_db_damaged', message, { path: stateDbPath(profile), reason });
}

function settled(stamp: string | undefined): string | undefined {
  return stamp?.replace(/\?$/, '');
}
