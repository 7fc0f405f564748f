import { stateDbPath } from '@/server/hermes/state-db/file';
import { AppError } from '@/server/rules/errors';
import { countSessions, indexBytes, isIndexDamage, isSweepDue, readIndex } from '@/server/storage/search-index/files';
import { readSearchSettings } from '@/server/storage/search-index/settings';
import { explainFileError } from '@/server/system/fs-errors';
import { fingerprint } from '@/server/system/read-file';
import type { Context, Resource } from '../../context';
import { isArchive, ScopeSet, type Scope } from '../scopes';
import { indexer, type Request } from './indexer';

interface Progress {
  total: number;
  pending: number;
  unreadable: number;
  /** `settling`: it has all that could be read at the time, but a write may have been on its way. */
  state: 'behind' | 'settling' | 'whole';
  sweepDue: boolean;
}

const NO_INDEX: Progress = { total: 0, pending: 0, unreadable: 0, state: 'behind', sweepDue: false };

export function readProgress(scope: Scope): Progress {
  const stamp = scope.stamp();
  const { toolOutput } = readSearchSettings(scope.ctx.dataDirectory);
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

/** By index file, what it and its source looked like when it was last found whole and readable. */
const wholeIndexes: Resource<Map<string, string>> = { open: () => new Map() };

/** Starts the worker on each index that is behind, and waits a little for it. */
export async function catchUp(set: ScopeSet): Promise<void> {
  const catchUpOne = async (scope: Scope) => {
    const { ctx, file } = scope;
    const { toolOutput } = readSearchSettings(ctx.dataDirectory);
    // Opening an index costs a fifth of a quick search, and one that is whole stays so until it or its source changes.
    const basis = [scope.stamp(), toolOutput, fingerprint(file), indexBytes(file)].join();
    if (ctx.use(wholeIndexes).get(file) === basis) return;
    const progress = readProgress(scope);
    if (progress.state === 'settling') nudgeIndex(scope);
    if (progress.state !== 'behind') requireReadable(progress, scope);
    else if (await awaitIndex(ctx, scope, { patienceMs: set.patienceMs })) requireReadable(readProgress(scope), scope);
    else set.indexing = true;
    if (progress.state === 'whole') ctx.use(wholeIndexes).set(file, basis);
  };
  await Promise.all(set.scopes.map((scope) => set.attempt(scope, () => catchUpOne(scope))));
}

/** So that what Hermes pruned a moment ago, or while nothing of ours ran, is not missed. What is there is read regardless. */
export function catchUpArchives(scopes: readonly Scope[], patienceMs?: number): Promise<void> {
  const archives = scopes.filter((scope) => isArchive(scope) && scope.stamp() !== undefined);
  return catchUp(new ScopeSet(archives, patienceMs));
}

/** How this thread reaches the indexer. A thread that only reads puts a call to the main thread in its place. */
export const indexerLink: Resource<{ wait: (scope: Scope, request?: Request) => Promise<boolean> }> = {
  open: (ctx) => ({ wait: (scope, request) => ctx.use(indexer).wait(scope, request) }),
};

export function awaitIndex(ctx: Context, scope: Scope, request?: Request): Promise<boolean> {
  return ctx.use(indexerLink).wait(scope, request);
}

/** Does not wait. A failure is kept for the next search that does. */
export function nudgeIndex(scope: Scope, recheck?: string[]): void {
  awaitIndex(scope.ctx, scope, { recheck }).catch(() => undefined);
}

export function requireReadable({ unreadable }: Progress, { profile }: Scope): void {
  if (unreadable === 0) return;
  const reason = `${unreadable} of its sessions cannot be read`;
  const message = `${stateDbPath(profile)} is damaged: ${reason}. The others are searched as usual.`;
  throw new AppError('state_db_damaged', message, { path: stateDbPath(profile), reason });
}

function settled(stamp: string | undefined): string | undefined {
  return stamp?.replace(/\?$/, '');
}
