import { assertCanRestore, restoreRecord } from '@/server/hermes/pending-claims';
import type { Subsystem } from '@/server/hermes/pending-record';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { removeSkillIfUnchanged } from '@/server/hermes/skills';
import { AppError, hasCode } from '@/server/rules/errors';
import type { EntryChange } from '@/server/rules/memory/changes';
import { isTarget } from '@/server/rules/targets';
import type { PendingDecision } from '@/server/storage/generated/client';
import type { Context } from '../context';
import { findLandedRevision } from '../memory/history/observe-store';
import { revisionReference } from '../memory/history/rewind';
import { undoChange } from '../memory/history/undo-change';
import { announceChange } from '../watcher';
import { keptRecord, skillToCreate } from './record-view';
import type { UndoDecisionInput, Undone } from './schemas';
import { holdQueue } from './settle';

/**
 * Takes back what an approval wrote, and returns the record to the queue. Safe to repeat after a crash.
 * With no id, it is the latest decision that still stands.
 */
export async function undoDecision(
  ctx: Context,
  input: Omit<UndoDecisionInput, 'id'> & { id?: number },
): Promise<Undone> {
  const profile = resolveProfile(ctx.home, input.profile);
  const { id, ...chosen } = await loadStanding(ctx, profile, input.id);
  const subsystem = chosen.subsystem as Subsystem;
  using _queue = await holdQueue(ctx, profile, subsystem);
  // Read again: another undo may have held the lock before us.
  const decision = await loadStanding(ctx, profile, id);
  const { recordId, record } = decision;
  if (!record) {
    const message = `Record ${recordId} could not be read when it was ${decision.outcome}, so there is no copy to put back.`;
    throw new AppError('decision_not_kept', message, { id: recordId });
  }
  const kept = { id: recordId, subsystem, bytes: record };
  assertCanRestore(profile, kept);
  const changes = decision.outcome === 'approved' ? await takeBack(ctx, profile, decision, input.force) : [];
  restoreRecord(profile, kept);
  await (await ctx.db()).pendingDecision.updateMany({ where: { id }, data: { undoneAt: ctx.now() } });
  announceChange(ctx, 'pending');
  return { id, recordId, subsystem, outcome: decision.outcome as Undone['outcome'], changes };
}

async function loadStanding(ctx: Context, profile: Profile, id?: number): Promise<PendingDecision> {
  const database = await ctx.db();
  const decision = await database.pendingDecision.findFirst({
    where: { profilePath: profile.key, settled: true, ...(id === undefined ? { undoneAt: null } : { id }) },
    orderBy: { id: 'desc' },
  });
  if (!decision)
    throw new AppError('decision_not_found', `Profile '${profile.name}' has no decision ${id ?? 'to undo'}.`);
  if (decision.undoneAt) throw new AppError('decision_undone', `Decision ${id} has already been undone.`, { id });
  return decision;
}

async function takeBack(
  ctx: Context,
  profile: Profile,
  decision: PendingDecision,
  force = false,
): Promise<EntryChange[]> {
  const skill = skillToCreate(keptRecord(decision).proposal);
  if (skill && !removeSkillIfUnchanged(profile, skill)) {
    const message = `The skill '${skill.name}' has changed since it was created, so it is left as it is.`;
    throw new AppError('skill_changed', message, { name: skill.name });
  }
  const { revision, target } = decision;
  if (revision === null || !isTarget(target)) return [];
  try {
    return (await undoChange(ctx, { profile: profile.name, id: revision, force })).changes;
  } catch (error) {
    // It may have been undone already: in History, or by an undo that was killed half-way.
    const isConflict = hasCode(error, 'undo_conflict');
    if (isConflict && (await findLandedRevision(ctx, profile, target, revisionReference(revision)))) return [];
    throw error;
  }
}
