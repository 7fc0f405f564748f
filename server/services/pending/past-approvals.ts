import fs from 'node:fs';
import type { PendingRecord } from '@/server/hermes/pending-queue';
import type { Profile } from '@/server/hermes/profiles';
import { without } from '@/server/rules/changes';
import type { Operation } from '@/server/rules/payload';
import type { Database } from '@/server/storage/database';
import type { Context } from '../context';
import { entriesOf } from '../history/content';

/** What our own log knows that the files alone cannot tell. */
export interface PastApprovals {
  /** Hashes of records that were approved, and are in the queue again all the same. */
  applied: Set<string>;
  /** By `target:entry`, the entries that an approval wrote, with those that it took away. */
  rewrites: Map<string, { at: number; replaced: string[] }>;
}

/** Rivals are decided together, so older approvals no longer matter. */
const RECENT_APPROVALS = 100;

export async function loadPastApprovals(
  ctx: Context,
  profile: Profile,
  records: readonly PendingRecord[],
): Promise<PastApprovals> {
  // Looking at a queue does not create our folder.
  if (records.length === 0 || !fs.existsSync(ctx.dataDirectory)) return noPastApprovals();
  const database = await ctx.db();
  const recordId = records.length === 1 ? records[0]?.id : undefined;
  const applied = await database.pendingDecision.findMany({
    where: { ...standingApprovals(profile), recordId },
    select: { hash: true },
  });
  const unpinned = records.filter(
    ({ proposal }) => proposal.kind === 'memory' && proposal.payload.operations.some(overwritesUnpinned),
  );
  const since = unpinned.reduce((oldest, { createdAt }) => Math.min(oldest, createdAt), Infinity);
  return {
    applied: new Set(applied.map(({ hash }) => hash)),
    rewrites: unpinned.length > 0 ? await loadRewrites(database, profile, new Date(since)) : noPastApprovals().rewrites,
  };
}

export function noPastApprovals(): PastApprovals {
  return { applied: new Set(), rewrites: new Map() };
}

/** Such an operation hits whichever entry holds its `old_text` by now, and keeps none of it. */
export function overwritesUnpinned({ action, matched_entry }: Operation): boolean {
  return matched_entry === undefined && (action === 'replace' || action === 'remove');
}

function standingApprovals(profile: Profile) {
  return { profilePath: profile.path, outcome: 'approved', settled: true, undoneAt: null };
}

async function loadRewrites(database: Database, profile: Profile, since: Date): Promise<PastApprovals['rewrites']> {
  const approvals = await database.pendingDecision.findMany({
    where: { ...standingApprovals(profile), revision: { not: null }, createdAt: { gte: since } },
    orderBy: { id: 'desc' },
    take: RECENT_APPROVALS,
    select: { revision: true },
  });
  const select = { target: true, sequence: true, content: true, createdAt: true };
  const ids = approvals.flatMap(({ revision }) => revision ?? []);
  const revisions = await database.revision.findMany({ where: { id: { in: ids } }, orderBy: { id: 'asc' }, select });
  const earlier = await database.revision.findMany({
    where: { profilePath: profile.path, sequence: { in: revisions.map(({ sequence }) => sequence - 1) } },
    select,
  });
  const rewrites: PastApprovals['rewrites'] = new Map();
  for (const { target, sequence, content, createdAt } of revisions) {
    const previous = earlier.find((other) => other.target === target && other.sequence === sequence - 1);
    const [before, after] = [previous ? entriesOf(previous.content) : [], entriesOf(content)];
    const rewrite = { at: createdAt.getTime(), replaced: without(before, after) };
    for (const entry of without(after, before)) rewrites.set(`${target}:${entry}`, rewrite);
  }
  return rewrites;
}
