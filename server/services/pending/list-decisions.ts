import { resolveProfile } from '@/server/hermes/profiles';
import type { Database } from '@/server/storage/database';
import type { PendingDecision } from '@/server/storage/generated/client';
import type { Context } from '../context';
import { describeRevision } from '../memory/history/revisions';
import { keptRecord, viewRecord } from './record-view';
import type { DecisionPage, DecisionsInput, DecisionView } from './schemas';

/** The decisions made in memdesk, newest first. Hermes keeps no trace of its own. */
export async function listDecisions(ctx: Context, input: DecisionsInput): Promise<DecisionPage> {
  const profile = resolveProfile(ctx.home, input.profile);
  const database = await ctx.db();
  const rows = await database.pendingDecision.findMany({
    where: { profilePath: profile.key, settled: true, outcome: input.outcome, id: { lt: input.cursor } },
    orderBy: { id: 'desc' },
    take: input.limit + 1,
  });
  const decisions: DecisionView[] = [];
  for (const row of rows.slice(0, input.limit)) decisions.push(await describeDecision(database, profile.name, row));
  return { decisions, nextCursor: rows.length > input.limit ? decisions.at(-1)?.id : undefined };
}

async function describeDecision(database: Database, profileName: string, row: PendingDecision): Promise<DecisionView> {
  const revision = row.revision === null ? null : await database.revision.findUnique({ where: { id: row.revision } });
  return {
    id: row.id,
    recordId: row.recordId,
    ...viewRecord(keptRecord(row)),
    outcome: row.outcome as DecisionView['outcome'],
    edited: row.edited,
    at: row.createdAt.toISOString(),
    undoneAt: row.undoneAt?.toISOString(),
    kept: row.record !== null,
    revision: row.revision ?? undefined,
    changes: revision ? (await describeRevision(database, profileName, revision)).changes : [],
  };
}
