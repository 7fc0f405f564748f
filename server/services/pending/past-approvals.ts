import fs from 'node:fs';
import type { PendingRecord } from '@/server/hermes/pending-queue';
import type { Profile } from '@/server/hermes/profiles';
import { without } from '@/server/rules/memory/changes';
import type { Operation } from '@/server/rules/memory/payload';
import type { Database } from '@/server/storage/database';
import type { Context } from '../context';
import { entriesOf } from '../memory/history/content';

/** What one approval did to its store. */
export interface PastEffect {
  target: string;
  at: number;
  added: string[];
  removed: string[];
}

/** What our own log knows that the files alone cannot tell. */
export interface PastApprovals {
  /** By their hash, records that were approved and are in the queue again all the same. */
  ofRecord: Map<string, PastEffect>;
  /** By `target:entry`, the approval that wrote an entry. */
  ofEntry: Map<string, PastEffect>;
}

/** Rivals are decided together, so older approvals no longer matter. */
const RECENT_APPROVALS = 100;

export async function loadPastApprovals(
  ctx: Context,
  profile: Profile,
  records: readonly PendingRecord[],
): Promise<PastApprovals> {
  const past = noPastApprovals();
  // Looking at a queue does not create our folder.
  if (records.length === 0 || !fs.existsSync(ctx.dataDirectory)) return past;
  const database = await ctx.db();
  const standing = { profilePath: profile.key, outcome: 'approved', undoneAt: null, revision: { not: null } };
  const select = { hash: true, revision: true, createdAt: true };

  const hashes = new Set(records.map(({ hash }) => hash));
  const recordId = records.length === 1 ? records[0]?.id : undefined;
  const approved = await database.pendingDecision.findMany({ where: { ...standing, recordId }, select });
  const repeated = approved.filter(({ hash }) => hashes.has(hash));
  for (const [hash, effect] of await loadEffects(database, profile, repeated)) past.ofRecord.set(hash, effect);

  const since = records
    .filter(({ proposal }) => proposal.kind === 'memory' && proposal.payload.operations.some(overwritesUnpinned))
    .reduce((oldest, { createdAt }) => Math.min(oldest, createdAt), Infinity);
  if (since === Infinity) return past;
  const where = { ...standing, createdAt: { gte: new Date(since) } };
  const recent = await database.pendingDecision.findMany({
    where,
    orderBy: { id: 'desc' },
    take: RECENT_APPROVALS,
    select,
  });
  for (const [, effect] of await loadEffects(database, profile, recent.reverse())) {
    for (const entry of effect.added) past.ofEntry.set(`${effect.target}:${entry}`, effect);
  }
  return past;
}

export function noPastApprovals(): PastApprovals {
  return { ofRecord: new Map(), ofEntry: new Map() };
}

/** Such an operation hits whichever entry holds its `old_text` by now, and keeps none of it. */
export function overwritesUnpinned({ action, matched_entry }: Operation): boolean {
  return matched_entry === undefined && (action === 'replace' || action === 'remove');
}

/** False once the store is back as it was before, as it is when a backup restores the queue and the store together. */
export function stillStands({ added, removed }: PastEffect, entries: readonly string[]): boolean {
  return added.some((entry) => entries.includes(entry)) || removed.some((entry) => !entries.includes(entry));
}

async function loadEffects(
  database: Database,
  profile: Profile,
  approvals: readonly { hash: string; revision: number | null; createdAt: Date }[],
): Promise<[hash: string, effect: PastEffect][]> {
  if (approvals.length === 0) return [];
  const select = { id: true, target: true, sequence: true, content: true };
  const ids = approvals.flatMap(({ revision }) => revision ?? []);
  const revisions = await database.revision.findMany({ where: { id: { in: ids } }, select });
  const earlier = await database.revision.findMany({
    where: { profilePath: profile.key, sequence: { in: revisions.map(({ sequence }) => sequence - 1) } },
    select,
  });
  return approvals.flatMap(({ hash, revision, createdAt }) => {
    const next = revisions.find(({ id }) => id === revision);
    const previous = next && earlier.find((row) => row.target === next.target && row.sequence === next.sequence - 1);
    if (!next || !previous) return [];
    const [before, after] = [entriesOf(previous.content), entriesOf(next.content)];
    const at = createdAt.getTime();
    return [[hash, { target: next.target, at, added: without(after, before), removed: without(before, after) }]];
  });
}
