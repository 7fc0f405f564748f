import path from 'node:path';
import {
  decodeEntries,
  encodeEntries,
  memoryFilePath,
  memoryLockPath,
  readMemoryBytes,
} from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { readRelease } from '@/server/hermes/release';
import { AppError, fromProblem } from '@/server/rules/errors';
import { MAX_MEMORY_FILE_BYTES } from '@/server/rules/limits';
import type { StoreRules } from '@/server/rules/memory/batch';
import { sameEntries } from '@/server/rules/memory/entries';
import { findMoves } from '@/server/rules/memory/moves';
import { withWriteLock, type Transaction } from '@/server/storage/database';
import { keepsChanging } from '@/server/system/fs-errors';
import { sha256 } from '@/server/system/hash';
import { LockSet } from '@/server/system/lock';
import { statOf, tooLarge } from '@/server/system/read-file';
import { ensureDirectory, stageFile, type StagedFile } from '@/server/system/write-file';
import type { Context } from '../context';
import { holdHistory } from './actions/hold-history';
import { entriesOf } from './history/content';
import { observeStore } from './history/observe-store';
import { RevisionLog, settleRevisions, type Origin } from './history/revision-log';
import type { Store } from './history/revisions';

/** A memory file as it is at this moment, under its lock. */
export interface StoreState extends StoreRules {
  bytes: Buffer;
  /** Throws if the file is not UTF-8. */
  entries(): string[];
}

type NextState = { entries: readonly string[] } | { bytes: Uint8Array };

export interface StoreChange<Outcome extends NextState = NextState> extends Store {
  /** Quick and free of side effects: it runs under the lock, and may run again. Throw to refuse. */
  change: (state: StoreState) => Outcome;
  /** Records a revision even if the file stays as it is. */
  alwaysRecord?: boolean;
  /** The revisions that this takes back. */
  undoes?: readonly number[];
}

export interface Written<Outcome> extends StoreRules {
  outcome: Outcome;
  /** Absent when the change left the entries as they were, and nothing was recorded. */
  revision?: number;
}

export type AllWritten<Changes extends readonly StoreChange[]> = {
  [Index in keyof Changes]: Written<ReturnType<Changes[Index]['change']>>;
};

interface Write {
  store: StoreChange;
  rules: StoreRules;
}

interface PlannedWrite extends Write {
  bytes: Buffer;
  outcome: NextState;
  content?: Uint8Array;
  staged?: StagedFile;
  revision?: number;
}

const ATTEMPTS = 3;

/** Changes one memory file. For several, or for anything beside them, use `performAction`. */
export async function writeStore<Outcome extends NextState>(
  ctx: Context,
  { cause, reference, action, ...store }: StoreChange<Outcome> & Origin,
): Promise<Written<Outcome>> {
  const [written] = await writeStores(ctx, [store], { cause, reference, action });
  return written;
}

/** The one way in which memory files are changed: lock, re-read, write aside, sync, record, rename. */
export async function writeStores<const Changes extends readonly StoreChange[]>(
  ctx: Context,
  stores: Changes,
  origin: Origin,
): Promise<AllWritten<Changes>> {
  assertDistinct(stores);
  const writes = stores.map((store): Write => {
    const settings = readMemorySettings(store.profile, ctx.env);
    if (settings.problem) throw fromProblem(settings.problem);
    return { store, rules: { limit: settings.stores[store.target].limit, release: readRelease(ctx) } };
  });
  return holdHistory(ctx, async (ctx) => {
    for (const { profile, target } of stores) {
      ensureDirectory(path.dirname(memoryFilePath(profile, target)));
      await observeStore(ctx, profile, target);
    }
    for (let attempt = 1; ; attempt++) {
      const { written, disturbed } = await tryWrite(ctx, writes, origin);
      if (!disturbed) return written as AllWritten<Changes>;
      if (attempt === ATTEMPTS) throw keepsChanging(memoryFilePath(disturbed.profile, disturbed.target));
    }
  });
}

/** Writes nothing if a file has changed under its lock, and then names that store as `disturbed`. */
async function tryWrite(ctx: Context, writes: readonly Write[], origin: Origin) {
  const database = await ctx.db();
  const planned: PlannedWrite[] = [];
  let renamed = 0;
  let isWhole = false;
  try {
    using locks = await LockSet.of(writes.map(({ store }) => memoryLockPath(store.profile, store.target)));
    // Our database's lock comes first, and neither is waited for while the other is held.
    await locks.whenFree(() =>
      withWriteLock(database, async (transaction) => {
        if (!locks.tryTake()) return false;
        planned.push(...writes.map(plan));
        for (const write of takersFirst(planned)) await stageAndRecord(ctx, transaction, write, origin);
        return true;
      }),
    );
    // A text editor takes no lock, and may have saved while we were syncing.
    const disturbed = planned.find(({ store, bytes }) => !readMemoryBytes(store.profile, store.target).equals(bytes));
    if (disturbed) return { disturbed: disturbed.store };
    for (const staged of takersFirst(planned).flatMap((write) => write.staged ?? [])) {
      staged.commit();
      renamed++;
    }
    isWhole = true;
    return { written: planned.map(({ rules, outcome, revision }) => ({ ...rules, outcome, revision })) };
  } finally {
    // If this fails, or only some files were written, the next holder of history settles it from the same evidence.
    const rows = planned.map(({ revision, staged }) => ({ id: revision, tempFile: staged?.tempPath }));
    if (isWhole || renamed === 0) await settleRevisions(database, rows, isWhole).catch(() => undefined);
  }
}

function plan({ store, rules }: Write): PlannedWrite {
  const bytes = readMemoryBytes(store.profile, store.target);
  const state = { ...rules, bytes, entries: () => decodeEntries(bytes, store.target) };
  const outcome = store.change(state);
  return { store, rules, bytes, outcome, content: contentToWrite(outcome, state) };
}

async function stageAndRecord(ctx: Context, transaction: Transaction, write: PlannedWrite, origin: Origin) {
  const { store, bytes, content } = write;
  if (!content && !store.alwaysRecord) return;
  const file = memoryFilePath(store.profile, store.target);
  if (content && content.length > MAX_MEMORY_FILE_BYTES) throw tooLarge(file, MAX_MEMORY_FILE_BYTES);
  const log = new RevisionLog(ctx, transaction, store);
  await log.observe(bytes);
  write.staged = content && stageFile(file, content, `memdesk-${sha256(`${ctx.dataDirectory}\0${file}`).slice(0, 8)}`);
  // The revision names the temporary file, so after a crash that file's absence proves the rename.
  write.revision = await log.begin(content ?? bytes, { ...origin, tempFile: write.staged?.tempPath }, store.undoes);
}

function contentToWrite(next: NextState, state: StoreState): Uint8Array | undefined {
  if ('bytes' in next) return state.bytes.equals(next.bytes) ? undefined : next.bytes;
  return sameEntries(next.entries, state.entries()) ? undefined : encodeEntries(next.entries);
}

/** An entry that moves reaches its new file before it leaves the old one. */
function takersFirst(planned: readonly PlannedWrite[]): readonly PlannedWrite[] {
  if (planned.length === 1) return planned;
  const states = planned.map((write) => ({
    place: write,
    before: entriesOf(write.bytes),
    after: entriesOf(write.content ?? write.bytes),
  }));
  const givers = new Set(findMoves(states).map(({ from }) => from));
  return planned.toSorted((a, b) => Number(givers.has(a)) - Number(givers.has(b)));
}

/** Two stores can be one file through a symlink, and the second write would then wipe out the first. */
export function assertDistinct(stores: readonly Store[]): void {
  const files = stores.map(({ profile, target }) => {
    const file = memoryFilePath(profile, target);
    const stats = statOf(file);
    return stats ? `${stats.dev}:${stats.ino}` : file;
  });
  if (new Set(files).size === files.length) return;
  throw new AppError('invalid_input', 'The two stores are the same file. Choose another profile or store.');
}
