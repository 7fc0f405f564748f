import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import type { Target } from '@/server/rules/targets';
import type { Database } from '@/server/storage/database';
import type { Context } from '../../context';
import { holdHistory } from '../actions/hold-history';
import { loadAction, undoAction } from '../actions/undo-action';
import { observeProfile } from './observe-store';
import { filterStanding, INTERRUPTED, loadRevision, STEP, type Step } from './revisions';
import type { HistoryWrite, UndoInput } from './schemas';

/** Takes back the whole action that a revision belongs to, and keeps all that came after it. */
export function undoChange(ctx: Context, input: UndoInput): Promise<HistoryWrite> {
  const profile = resolveProfile(ctx.home, input.profile);
  return holdHistory(ctx, async (ctx) => {
    await observeProfile(ctx, profile);
    const database = await ctx.db();
    const id = input.id ?? (await latestUndoable(database, profile, input.target));
    const revision = id === undefined ? undefined : await loadRevision(database, profile, id);
    if (!revision || revision.sequence === 1) {
      throw new AppError('nothing_to_undo', 'There is no earlier state to go back to.');
    }
    const parts = revision.action ? await loadAction(database, revision.action) : { steps: [revision], switches: [] };
    if ((await filterStanding(database, parts.steps)).length === 0) throw alreadyUndone();
    const writes = await undoAction(ctx, profile, parts, input.force);
    const own = writes.find((write) => write.profile === profile.name && write.target === revision.target) ?? writes[0];
    if (!own) throw alreadyUndone();
    return { ...own, also: writes.filter((write) => write !== own) };
  });
}

/** Skips undos and what they took back, so that undoing again steps further into the past. */
async function latestUndoable(database: Database, profile: Profile, target?: Target): Promise<number | undefined> {
  const where = { profilePath: profile.key, target, tempFile: null, cause: { notIn: ['undo', INTERRUPTED] } };
  for (let id: number | undefined; ;) {
    const step: Step | null = await database.revision.findFirst({
      where: { ...where, sequence: { gt: 1 }, id: { lt: id } },
      orderBy: { id: 'desc' },
      select: STEP,
    });
    if (!step || (await filterStanding(database, [step])).length > 0) return step?.id;
    id = step.id;
  }
}

function alreadyUndone(): AppError {
  return new AppError('already_undone', 'That change is already undone.');
}
