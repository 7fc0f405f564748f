import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { orNothing } from '@/server/rules/errors';
import { refuseNewerData } from '@/server/storage/migrate';
import { indexBytes, listIndexFiles, readIndex, removeIndex, withIndexLock } from '@/server/storage/search-index/files';
import { readSearchSettings, writeSearchSettings } from '@/server/storage/search-index/settings';
import type { Context } from '../context';
import { indexer } from './indexing/indexer';
import { readProgress, requireReadable } from './indexing/progress';
import type { IndexInput, IndexStatus } from './schemas';
import { allScopes, findScopes, isArchive, ScopeSet, type Scope } from './scopes';
import { hermesSource } from './sources';

export interface UpdateOptions extends IndexInput {
  /** Read every session again if the source has changed at all, however long that takes. */
  thorough?: boolean;
  onProgress?: (progress: { profile: string; indexed: number; sessions: number; toCopy: number }) => void;
}

const SLICE_MS = 1000;
/** Enough to check a few thousand messages for edits before each search. */
const QUICK_SWEEP_MS = 150;
const BREATH_MS = 5;
const AN_HOUR_MS = 3_600_000;

/** Brings the index up to date in this thread, for a command that has nothing else to do meanwhile. */
export async function updateIndex(ctx: Context, options: UpdateOptions = {}): Promise<IndexStatus> {
  refuseNewerData(ctx.dataDirectory);
  const set = findScopes(ctx, options.profile);
  await applyIndexInput(ctx, set, options);
  for (const scope of set.scopes) await set.attempt(scope, () => finishIndex(scope, options));
  return summarize(ctx, set);
}

/** For a command: copies all that is due, and notes what Hermes has pruned. */
export async function updateArchives(ctx: Context, options: UpdateOptions): Promise<void> {
  for (const scope of findScopes(ctx, options.profile).scopes.filter(isArchive)) await finishIndex(scope, options);
}

/** For a command that has just deleted a session of ours, when no server may be running to notice. Builds nothing. */
export async function updateExistingIndex(ctx: Context, profile: string): Promise<void> {
  for (const scope of findScopes(ctx, profile).scopes)
    if (scope.source !== hermesSource && fs.existsSync(scope.file)) await finishIndex(scope, {});
}

/** For a command, which would rather wait for a damaged index to be rebuilt than print half an answer. */
export function waitForWholeIndex(ctx: Context): void {
  ctx.use(indexer).patienceMs = AN_HOUR_MS;
}

/** Hands the same work to the background worker, and answers at once. */
export async function startIndexing(ctx: Context, input: IndexInput): Promise<IndexStatus> {
  await applyIndexInput(ctx, findScopes(ctx, input.profile), input);
  return readIndexStatus(ctx, input);
}

/** Also starts the worker on any index that is behind. */
export async function readIndexStatus(ctx: Context, input: Pick<IndexInput, 'profile'>): Promise<IndexStatus> {
  const set = findScopes(ctx, input.profile);
  const background = ctx.use(indexer);
  for (const scope of set.scopes) {
    if ((await set.attempt(scope, () => readProgress(scope)))?.state !== 'behind') continue;
    const failure = background.failure(scope);
    if (failure) set.fail(scope, failure);
    else set.indexing = true;
    void background.request(scope);
  }
  return summarize(ctx, set);
}

async function applyIndexInput(ctx: Context, { scopes }: ScopeSet, { toolOutput, rebuild }: IndexInput) {
  await removeOrphanIndexes(ctx);
  if (toolOutput !== undefined && toolOutput !== readSearchSettings(ctx.dataDirectory).toolOutput) {
    writeSearchSettings(ctx.dataDirectory, { toolOutput });
    await removeIndexes(ctx, () => true);
  }
  if (rebuild) await removeIndexes(ctx, (file) => scopes.some((scope) => scope.file === file));
}

async function finishIndex(scope: Scope, { thorough, onProgress }: UpdateOptions): Promise<void> {
  const progress = readProgress(scope);
  if (progress.state === 'whole' && !progress.sweepDue) return;
  const { syncSlice } = await import('./indexing/sync-slice');
  const options = { budgetMs: SLICE_MS, sweepMs: thorough ? SLICE_MS : QUICK_SWEEP_MS, eager: true };
  // While Hermes goes on writing, another sweep is always due. The one under way and one more are enough.
  for (let sweeps = 0; ; await sleep(BREATH_MS)) {
    const { total, pending, toCopy, ...slice } = await syncSlice(scope.ctx, scope, options);
    onProgress?.({ profile: scope.profile.name, indexed: total - pending, sessions: total, toCopy });
    sweeps += slice.sweepsEnded;
    if (pending + toCopy > 0 || slice.packingDue || (thorough && slice.purgeDue)) continue;
    if (!thorough || !slice.sweepDue || sweeps >= 2) return;
  }
}

async function summarize(ctx: Context, set: ScopeSet): Promise<IndexStatus> {
  const status = { sessions: 0, indexed: 0, bytes: 0 };
  for (const scope of set.scopes) {
    await set.attempt(scope, () => {
      const progress = readProgress(scope);
      status.sessions += progress.total;
      status.indexed += progress.total - progress.pending - progress.unreadable;
      status.bytes += indexBytes(scope.file);
      requireReadable(progress, scope);
    });
  }
  return { ...status, ...readSearchSettings(ctx.dataDirectory), problems: set.problems, indexing: set.indexing };
}

export async function removeIndexes(ctx: Context, choose: (file: string) => boolean): Promise<void> {
  await withIndexLock(ctx.dataDirectory, () => listIndexFiles(ctx.dataDirectory).filter(choose).forEach(removeIndex));
}

/** The words of a profile or a database that has been deleted must not live on in our folder. */
export async function removeOrphanIndexes(ctx: Context): Promise<void> {
  const scopes = allScopes(ctx);
  const isOrphan = (file: string) => {
    const scope = scopes.find((candidate) => candidate.file === file);
    if (scope) return scope.stamp() === undefined;
    // It may belong to another home.
    return !orNothing(() => readIndex(file, (_database, state) => fs.existsSync(state.profilePath)));
  };
  if (listIndexFiles(ctx.dataDirectory).some(isOrphan)) await removeIndexes(ctx, isOrphan);
}
