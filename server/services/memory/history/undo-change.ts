import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { assertStorable } from '@/server/rules/memory/batch';
import { revertChange } from '@/server/rules/memory/changes';
import { countUsed, joinEntries } from '@/server/rules/memory/entries';
import { shortUsage } from '@/server/rules/memory/usage';
import type { Target } from '@/server/rules/targets';
import type { Database } from '@/server/storage/database';
import type { Context } from '../../context';
import { FEATURES } from '../../features';
import { entriesOf } from './content';
import { observeProfile } from './observe-store';
import { loadPrevious, loadRevision } from './revisions';
import { restorable, revisionReference, rewind } from './rewind';
import type { HistoryWrite, UndoInput } from './schemas';

/** Takes back one change and keeps all that came after it. */
export async function undoChange(ctx: Context, input: UndoInput): Promise<HistoryWrite> {
  const profile = resolveProfile(ctx.home, input.profile);
  await observeProfile(ctx, profile);
  const database = await ctx.db();
  const id = input.id ?? (await latestUndoable(database, profile, input.target));
  const revision = id === undefined ? null : await loadRevision(database, profile, id);
  const previous = revision && (await loadPrevious(database, revision));
  if (!revision || !previous) throw new AppError('nothing_to_undo', 'There is no earlier state to go back to.');

  const result = await rewind(ctx, profile, revision, 'undo', (state) => {
    if (state.bytes.equals(revision.content)) return restorable(previous.content);
    const current = state.entries();
    const entries = revertChange(entriesOf(previous.content), entriesOf(revision.content), current);
    const [used, usedAfter] = [countUsed(current), countUsed(entries)];
    if (!input.force && usedAfter > Math.max(state.limit, used)) {
      const message = `Undoing this would put memory at ${shortUsage(usedAfter, state.limit)} chars. Make room first, or force it.`;
      throw new AppError('over_budget', message, {
        used,
        usedAfter,
        limit: state.limit,
        over: usedAfter - state.limit,
      });
    }
    assertStorable(entries);
    return Buffer.from(joinEntries(entries));
  });
  for (const feature of FEATURES) await feature.afterUndo?.(ctx, profile, revision.id);
  return result;
}

/** Skips undos and what they took back, so that undoing again steps further into the past. */
async function latestUndoable(database: Database, profile: Profile, target?: Target): Promise<number | undefined> {
  const rows = await database.revision.findMany({
    where: { profilePath: profile.key, target, tempFile: null, sequence: { gt: 1 } },
    orderBy: { id: 'desc' },
    select: { id: true, cause: true, reference: true },
  });
  const undone = new Set<string | null>();
  for (const { id, cause, reference } of rows) {
    if (undone.has(revisionReference(id))) continue;
    if (cause !== 'undo') return id;
    undone.add(reference);
  }
  return undefined;
}
