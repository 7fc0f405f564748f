import fs from 'node:fs';
import { readEntries } from '@/server/hermes/memory-file';
import { hasCode } from '@/server/rules/errors';
import { revertChange, without } from '@/server/rules/memory/changes';
import type { Revision } from '@/server/storage/generated/client';
import type { Context } from '../../context';
import { loadUnblanker } from '../history/blanks';
import { entriesOf } from '../history/content';
import { observeStore } from '../history/observe-store';
import { findProfileOf, INTERRUPTED, loadPrevious, requireStore } from '../history/revisions';
import { writeStore } from '../write-store';
import { noteClosed, readOpen, type OpenAction } from './journal';
import { listSwitches, loadSideEffects } from './side-effects';

/** Finishes an action that was cut short if all its files were written, and otherwise takes it back. */
export async function settleAction(ctx: Context, action: string): Promise<void> {
  const open = await unlessHopeless(() => readOpen(ctx, action));
  // One of another home waits until that home is opened.
  if (open && !findProfileOf(ctx, open.profileKey)) return;
  if (open) await unlessHopeless(() => settle(ctx, open));
  noteClosed(ctx, action);
}

async function settle(ctx: Context, { action, writesStores }: OpenAction): Promise<void> {
  const database = await ctx.db();
  const rows = await database.revision.findMany({ where: { action }, orderBy: { id: 'desc' } });
  const unwritten = rows.filter(({ tempFile }) => tempFile !== null && fs.existsSync(tempFile));
  const isTakenBack = rows.some(({ cause }) => cause === INTERRUPTED);
  const isWhole = !writesStores || (rows.length > 0 && unwritten.length === 0 && !isTakenBack);
  if (!isWhole && !isTakenBack) {
    for (const row of rows) if (!unwritten.includes(row)) await takeBack(ctx, row, unwritten);
    await database.revision.updateMany({ where: { action }, data: { cause: INTERRUPTED } });
  }
  for (const { effect, on } of await loadSideEffects(ctx, await listSwitches(database, action))) {
    if (isWhole ? effect.isOn !== on : on) await unlessHopeless(() => effect.finish(isWhole && on));
  }
  if (!isWhole) await database.actionEffect.deleteMany({ where: { action } });
  for (const { profile, target } of rows.map((row) => requireStore(ctx, row))) await observeStore(ctx, profile, target);
}

/** Hermes may have written since. If it saw an entry in two files and removed the older copy, the newer one stays. */
async function takeBack(ctx: Context, row: Revision, unwritten: readonly Revision[]): Promise<void> {
  const database = await ctx.db();
  const entriesBefore = async (revision: Revision) =>
    entriesOf(((await loadPrevious(database, revision)) ?? revision).content);
  const lastCopies: string[] = [];
  for (const other of unwritten) {
    const { profile, target } = requireStore(ctx, other);
    lastCopies.push(...without(await entriesBefore(other), readEntries(profile, target)));
  }
  const store = requireStore(ctx, row);
  const unblank = await loadUnblanker(ctx, [store]);
  const { before, after } = unblank.change(await entriesBefore(row), entriesOf(row.content));
  await writeStore(ctx, {
    ...store,
    cause: INTERRUPTED,
    change(state) {
      const current = state.entries();
      const staying = without([...without(after, current), ...lastCopies], before);
      return { entries: revertChange(before, without(after, staying), current) };
    },
  });
}

/** A fault that will not pass must not stop every later write. What it leaves is a copy too many, or is in History. */
async function unlessHopeless<T>(work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (hasCode(error, 'lock_timeout', 'data_busy', 'disk_full', 'file_changed')) throw error;
    return undefined;
  }
}
