import path from 'node:path';
import { decodeEntries, memoryFilePath, memoryLockPath, readMemoryBytes } from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import type { Profile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { AppError, fromProblem } from '@/server/rules/errors';
import { MAX_MEMORY_FILE_BYTES } from '@/server/rules/limits';
import { assertStorable, type StoreRules } from '@/server/rules/memory/batch';
import { joinEntries, sameEntries } from '@/server/rules/memory/entries';
import type { Target } from '@/server/rules/targets';
import { sha256 } from '@/server/system/hash';
import { withLock } from '@/server/system/lock';
import { tooLarge } from '@/server/system/read-file';
import { ensureDirectory, stageFile } from '@/server/system/write-file';
import type { Context } from '../context';
import { RevisionLog } from './history/revision-log';

/** A memory file as it is at this moment, under its lock. */
export interface StoreState extends StoreRules {
  bytes: Buffer;
  /** Throws if the file is not UTF-8. */
  entries(): string[];
}

export interface StoreWrite<Outcome> {
  profile: Profile;
  target: Target;
  /** Shown in history: "edit", "undo", "approval" and so on. */
  cause: string;
  /** Lets `findLandedRevision` tell later, even after a crash, whether this write happened. */
  reference?: string;
  /** Quick and free of side effects: it runs under the lock, and may run again. Throw to refuse. */
  change: (state: StoreState) => Outcome;
}

export type NextState = { entries: readonly string[] } | { bytes: Uint8Array };

export interface Written<Outcome> extends StoreRules {
  outcome: Outcome;
  /** Absent when the change left the entries as they were, and nothing was written. */
  revision?: number;
}

const ATTEMPTS = 3;

/** The one way in which a memory file is changed: lock, re-read, record, write aside, sync, rename. */
export async function writeStore<Outcome extends NextState>(
  ctx: Context,
  write: StoreWrite<Outcome>,
): Promise<Written<Outcome>> {
  const { profile, target } = write;
  const settings = readMemorySettings(profile, ctx.env);
  if (settings.problem) throw fromProblem(settings.problem);
  const rules = { limit: settings.stores[target].limit, release: readRelease(ctx) };
  const log = await RevisionLog.open(ctx, profile, target);
  const file = memoryFilePath(profile, target);
  ensureDirectory(path.dirname(file));
  return withLock(memoryLockPath(profile, target), async () => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const written = await tryWrite(ctx, write, log, rules);
      if (written) return written;
    }
    throw new AppError('file_changed', `${file} keeps changing. Close what is writing to it and try again.`, {
      path: file,
    });
  });
}

async function tryWrite<Outcome extends NextState>(
  ctx: Context,
  { profile, target, cause, reference, change }: StoreWrite<Outcome>,
  log: RevisionLog,
  rules: StoreRules,
): Promise<Written<Outcome> | undefined> {
  const file = memoryFilePath(profile, target);
  const bytes = readMemoryBytes(profile, target);
  await log.observe(bytes);
  const state = { ...rules, bytes, entries: () => decodeEntries(bytes, target) };
  const outcome = change(state);
  const content = contentToWrite(outcome, state);
  if (!content) return { ...rules, outcome };
  if (content.length > MAX_MEMORY_FILE_BYTES) throw tooLarge(file, MAX_MEMORY_FILE_BYTES);

  const staged = stageFile(file, content, `memdesk-${sha256(`${ctx.dataDirectory}\0${file}`).slice(0, 8)}`);
  // The revision names the temporary file, so after a crash that file's absence proves the rename.
  const revision = await log.begin(content, { cause, reference, tempFile: staged.tempPath }).catch((error: unknown) => {
    staged.discard();
    throw error;
  });
  let landed = false;
  try {
    // A text editor takes no lock, and may have saved while we were syncing.
    if (!readMemoryBytes(profile, target).equals(bytes)) return undefined;
    staged.commit();
    landed = true;
    return { ...rules, outcome, revision };
  } finally {
    // If this fails, the next observer settles it from the same evidence.
    await log.settle({ id: revision, tempFile: staged.tempPath }, landed).catch(() => undefined);
  }
}

function contentToWrite(next: NextState, state: StoreState): Uint8Array | undefined {
  if ('bytes' in next) return state.bytes.equals(next.bytes) ? undefined : next.bytes;
  if (sameEntries(next.entries, state.entries())) return undefined;
  assertStorable(next.entries);
  return Buffer.from(joinEntries(next.entries));
}
