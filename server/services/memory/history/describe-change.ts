import { parseRecord } from '@/server/hermes/pending-record';
import { diffEntries, type EntryChange } from '@/server/rules/memory/changes';
import { countUsed } from '@/server/rules/memory/entries';
import type { Target } from '@/server/rules/targets';
import type { Database } from '@/server/storage/database';
import type { Revision } from '@/server/storage/generated/client';
import type { Context } from '../../context';
import { entriesOf } from './content';
import { filterStanding, findProfileOf, listSteps, loadRuns, storeKey, type Run } from './revisions';
import type { RevisionView } from './schemas';

/** The whole action that a revision belongs to, seen from that revision's store. */
export async function describeChange(ctx: Context, revision: Revision): Promise<RevisionView> {
  const database = await ctx.db();
  const { action, cause } = revision;
  const steps = action ? await listSteps(database, { action }) : [revision];
  const runs = await loadRuns(database, steps);
  const describeStore = (last: Revision) => ({
    profile: findProfileOf(ctx, last.profilePath)?.name ?? '',
    target: last.target as Target,
    changes: runs.filter(({ after }) => storeKey(after) === storeKey(last)).flatMap(changesOf),
  });
  const others = new Map(runs.map(({ after }) => [storeKey(after), after]));
  others.delete(storeKey(revision));
  const entries = entriesOf(revision.content);
  return {
    id: revision.id,
    ...describeStore(revision),
    at: revision.createdAt.toISOString(),
    actor: { kind: revision.actorKind as RevisionView['actor']['kind'], name: revision.actorName ?? undefined },
    cause,
    proposedBy: cause === 'approval' && steps.length === 1 ? await findProposer(database, revision) : undefined,
    approvals: cause === 'approval' ? steps.length : undefined,
    also: [...others.values()].map(describeStore),
    undone: (await filterStanding(database, steps)).length === 0,
    used: countUsed(entries),
    entryCount: entries.length,
  };
}

export function changesOf({ before, after }: Run): EntryChange[] {
  return diffEntries(entriesOf(before.content), entriesOf(after.content));
}

/** An approval's reference ends in the token of its decision, which keeps the staged record. */
async function findProposer(database: Database, { reference }: Revision): Promise<string | undefined> {
  const token = reference?.split(':').at(-1) ?? '';
  const decision = await database.pendingDecision.findUnique({ where: { token } });
  const origin = decision?.record ? parseRecord(decision.record, 'memory', decision.recordId).origin : 'unknown';
  return origin === 'unknown' ? undefined : origin;
}
