import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import type { Context } from '../context';
import type { SideEffect } from '../feature';
import { holdHistory } from '../memory/actions/hold-history';
import { loadSideEffects } from '../memory/actions/side-effects';
import { loadAction, undoAction } from '../memory/actions/undo-action';
import { observeProfile } from '../memory/history/observe-store';
import { DECISION_EFFECT } from './approvals';
import { findBatchAction } from './batch-skills';
import { WITH_FILES, type Change } from './change-log';
import { describeEdit } from './describe-edits';
import { planRevert, revertChanges } from './revert-changes';
import type { SkillWritten, UndoSkillInput } from './schemas';

/** Takes back one change and keeps all that came after it. An approval's record goes back into the queue. */
export function undoSkillChange(ctx: Context, { id, force, ...input }: UndoSkillInput): Promise<SkillWritten> {
  const profile = resolveProfile(ctx.home, input.profile);
  return holdHistory(ctx, async (ctx) => {
    const database = await ctx.db();
    const where = { id, profilePath: profile.key, settled: true, cause: { not: 'baseline' } };
    const change = await database.skillChange.findFirst({ where, include: WITH_FILES });
    if (!change) {
      const message = `Profile '${profile.name}' has no change ${id} to its skills or SOUL.md.`;
      throw new AppError('skill_change_not_found', message, { id });
    }
    const action = await findBatchAction(database, change);
    if (action) return undoWithBatch(ctx, profile, change, action, force);
    const reverted = await revertChanges(ctx, profile, [change], force);

    // The decisions follow: one that made this change is off now, and those that this change undid are on again.
    const redone = await database.skillChange.findMany({ where: { undoneBy: id } });
    const switches = [change, ...redone].flatMap((row) =>
      row.cause !== 'approval' || row.decision === null
        ? []
        : { kind: DECISION_EFFECT, subject: row.decision, on: row !== change },
    );
    for (const { effect, on } of await loadSideEffects(ctx, switches)) {
      if (effect.isOn !== on && canSwitch(effect, on)) await effect.finish(on);
    }
    return { change: reverted.id, files: reverted.edits.map(describeEdit) };
  });
}

/** The entries are back before their skills go. */
async function undoWithBatch(ctx: Context, profile: Profile, change: Change, action: string, force?: boolean) {
  const database = await ctx.db();
  const edits = await planRevert(ctx, profile, [change], force);
  await observeProfile(ctx, profile);
  await undoAction(ctx, profile, await loadAction(database, action), force);
  // The batch leaves a skill that has changed since, and `force` does not.
  await revertChanges(ctx, profile, [change], force);
  const { undoneBy } = await database.skillChange.findUniqueOrThrow({ where: { id: change.id } });
  return { change: undoneBy ?? undefined, files: edits.map(describeEdit) };
}

/** The files are what counts here. A record that was decided anew meanwhile stays as it is. */
function canSwitch(effect: SideEffect, on: boolean): boolean {
  try {
    effect.check(on);
    return true;
  } catch {
    return false;
  }
}
