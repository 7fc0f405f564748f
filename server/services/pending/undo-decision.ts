import type { Subsystem } from '@/server/hermes/pending-record';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import type { Database } from '@/server/storage/database';
import type { PendingDecision } from '@/server/storage/generated/client';
import type { Context } from '../context';
import { findActionOf } from '../memory/actions/side-effects';
import { loadAction, undoAction, type ActionParts } from '../memory/actions/undo-action';
import { listSteps } from '../memory/history/revisions';
import { DECISION_EFFECT } from '../skills/approvals';
import { announceChange } from '../watcher';
import { holdDecisions } from './decide';
import { wholeRecord } from './decision-effect';
import type { UndoDecisionInput, Undone } from './schemas';

/**
 * Takes back what a decision wrote, and returns its record to the queue.
 * With no id, it is the latest decision that still stands, and all that were made together with it.
 */
export function undoDecision(ctx: Context, input: Omit<UndoDecisionInput, 'id'> & { id?: number }): Promise<Undone> {
  const profile = resolveProfile(ctx.home, input.profile);
  return holdDecisions(ctx, profile, async (ctx) => {
    const database = await ctx.db();
    const { id, recordId, subsystem, outcome, revision } = await findDecision(database, profile, input.id);
    const action = (input.together ?? input.id === undefined) && (await findActionOf(database, DECISION_EFFECT, id));
    const parts: ActionParts = action
      ? await loadAction(database, action)
      : {
          steps: revision === null ? [] : await listSteps(database, { id: revision }),
          switches: [{ kind: DECISION_EFFECT, subject: id, on: true }],
        };
    const ids = parts.switches.map(({ subject }) => subject);
    const standing = await database.pendingDecision.findMany({
      where: { id: { in: ids }, settled: true, undoneAt: null },
    });
    if (standing.length === 0) throw new AppError('decision_undone', `Decision ${id} has already been undone.`, { id });
    const returned = standing.filter(wholeRecord).map((decision) => decision.recordId);
    if (returned.length + parts.steps.length === 0) {
      const message = `No whole copy of record ${recordId} was kept: it could not be read, or a text in it was erased.`;
      throw new AppError('decision_not_kept', message, { id: recordId });
    }
    const changes = (await undoAction(ctx, profile, parts, input.force)).flatMap((write) => write.changes);
    announceChange(ctx, 'pending');
    return {
      id,
      recordId,
      subsystem: subsystem as Subsystem,
      outcome: outcome as Undone['outcome'],
      changes,
      returned,
    };
  });
}

async function findDecision(database: Database, profile: Profile, id?: number): Promise<PendingDecision> {
  const decision = await database.pendingDecision.findFirst({
    where: { profilePath: profile.key, settled: true, ...(id === undefined ? { undoneAt: null } : { id }) },
    orderBy: { id: 'desc' },
  });
  if (decision) return decision;
  throw new AppError('decision_not_found', `Profile '${profile.name}' has no decision ${id ?? 'to undo'}.`);
}
