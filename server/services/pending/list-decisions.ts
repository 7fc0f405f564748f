import { resolveProfile } from '@/server/hermes/profiles';
import type { Database } from '@/server/storage/database';
import type { PendingDecision } from '@/server/storage/generated/client';
import type { Context } from '../context';
import { awaitOpenActions } from '../memory/actions/journal';
import { findActionOf } from '../memory/actions/side-effects';
import { changesOf } from '../memory/history/describe-change';
import { listSteps, loadRuns } from '../memory/history/revisions';
import { DECISION_EFFECT, describeApproval } from '../skills/approvals';
import { wholeRecord } from './decision-effect';
import { keptRecord, viewRecord } from './record-view';
import type { DecisionPage, DecisionsInput, DecisionView } from './schemas';

/** The decisions made in memdesk, newest first. Hermes keeps no trace of its own. */
export async function listDecisions(ctx: Context, input: DecisionsInput): Promise<DecisionPage> {
  const profile = resolveProfile(ctx.home, input.profile);
  await awaitOpenActions(ctx);
  const database = await ctx.db();
  const rows = await database.pendingDecision.findMany({
    where: { profilePath: profile.key, settled: true, outcome: input.outcome, id: { lt: input.cursor } },
    orderBy: { id: 'desc' },
    take: input.limit + 1,
  });
  const decisions: DecisionView[] = [];
  for (const row of rows.slice(0, input.limit)) decisions.push(await describeDecision(database, row));
  return { decisions, nextCursor: rows.length > input.limit ? decisions.at(-1)?.id : undefined };
}

async function describeDecision(database: Database, row: PendingDecision): Promise<DecisionView> {
  const steps = row.revision === null ? [] : await listSteps(database, { id: row.revision });
  const action = await findActionOf(database, DECISION_EFFECT, row.id);
  return {
    id: row.id,
    recordId: row.recordId,
    ...viewRecord(keptRecord(row)),
    outcome: row.outcome as DecisionView['outcome'],
    edited: row.edited,
    at: row.createdAt.toISOString(),
    undoneAt: row.undoneAt?.toISOString(),
    kept: wholeRecord(row) !== undefined,
    together: action ? await database.actionEffect.count({ where: { action } }) : 1,
    revision: row.revision ?? undefined,
    changes: (await loadRuns(database, steps)).flatMap(changesOf),
    files: row.subsystem === 'skills' ? await describeApproval(database, row.id) : undefined,
  };
}
