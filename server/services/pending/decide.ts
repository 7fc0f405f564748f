import { randomUUID } from 'node:crypto';
import { claimRecord, releaseClaim, removeClaim } from '@/server/hermes/pending-claims';
import { inQueue, listQueue, readRecord, type PendingRecord, type QueueFile } from '@/server/hermes/pending-queue';
import { SUBSYSTEMS } from '@/server/hermes/pending-record';
import type { Profile } from '@/server/hermes/profiles';
import { afterAll } from '@/server/rules/clock';
import { isTarget } from '@/server/rules/targets';
import type { PendingDecision } from '@/server/storage/generated/client';
import { readBytes, statOf } from '@/server/system/read-file';
import type { Context } from '../context';
import { holdHistory } from '../memory/actions/hold-history';
import { blankErased } from '../memory/history/content';
import { findLandedRevision } from '../memory/history/observe-store';
import { DECISION_EFFECT, findApprovals } from '../skills/approvals';
import { rewriteRecord } from './erase-decisions';
import { assertUnclaimed, notPending } from './find-record';
import { refreshQueue } from './refresh-queue';
import { changedSinceSeen } from './review-record';
import type { Decided } from './schemas';

/** An oversized record is still kept with its rejection, up to this size. */
const MAX_KEPT_BYTES = 16 * 1024 * 1024;

interface Choice {
  outcome: Decided['outcome'];
  edited?: boolean;
  /** Shared by decisions that are made together, and undone together. */
  action?: string;
}

/** An approval's write. It must record `reference` or `id`, so that a crash can be told from a write that landed. */
type Write = (decision: { id: number; reference: string; action: string }) => Promise<Partial<Decided>>;

/** Holds history, so that no other process of ours decides. First settles any decision that a crash interrupted. */
export function holdDecisions<T>(ctx: Context, profile: Profile, work: (ctx: Context) => T | Promise<T>): Promise<T> {
  return holdHistory(ctx, async (ctx) => {
    const database = await ctx.db();
    for (const claim of SUBSYSTEMS.flatMap((subsystem) => listQueue(profile, subsystem).claims)) {
      const { token } = claim;
      const decision =
        token && (await database.pendingDecision.findFirst({ where: { token, profilePath: profile.key } }));
      // A claim that is not in our log is left for the owner. So is one that cannot be settled just now.
      if (decision) await settleClaim(ctx, profile, claim, decision).catch(() => undefined);
    }
    return work(ctx);
  });
}

/**
 * Makes a decision happen exactly once, inside `holdDecisions`. Whoever finds our claim after a kill can tell from the
 * log how far it came. Hermes's lock on the queue is held for the renames alone, and never while our database is in use.
 */
export async function decide(
  ctx: Context,
  profile: Profile,
  record: PendingRecord,
  { outcome, edited = false, action = randomUUID() }: Choice,
  write?: Write,
): Promise<Decided> {
  const { id, subsystem, hash } = record;
  const target = subsystem === 'memory' ? (record.target ?? null) : null;

  // 1. Log it as unsettled.
  const decision = await logDecision(ctx, profile, record, { outcome, edited, target }, action);

  // 2. Rename the record to a claim.
  const claim = await inQueue(profile, subsystem, () => {
    if (!record.isClaim) assertUnclaimed(listQueue(profile, subsystem).claims, id);
    if ((readRecord(record)?.hash ?? hash) !== hash) throw changedSinceSeen(id);
    return claimRecord(record, decision.token);
  });
  if (!claim) throw await notPending(ctx, profile, id);

  const decided = { id, subsystem, outcome, decision: decision.id, target, changes: [], warnings: [] };
  try {
    // Older versions of Hermes take no lock, so the file may have been swapped since it was read.
    if (write && readRecord(claim)?.hash !== hash) throw changedSinceSeen(id);
    // 3. Write.
    const written = await write?.({ id: decision.id, reference: referenceOf(decision), action });
    // 4. Log it as settled, and remove the claim.
    await finishDecision(ctx, claim, decision.id, written?.revision);
    return { ...decided, ...written };
  } catch (error) {
    // The record goes back, unless the error came after the write had landed.
    const landed = await settleClaim(ctx, profile, claim, decision).catch(() => undefined);
    if (!landed) throw error;
    return { ...decided, ...landed };
  }
}

async function logDecision(
  ctx: Context,
  profile: Profile,
  record: PendingRecord,
  choice: Pick<PendingDecision, 'outcome' | 'edited' | 'target'>,
  action: string,
): Promise<PendingDecision> {
  const database = await ctx.db();
  const bytes = record.bytes ?? readOversized(record);
  const kept = bytes ? await blankErased(database, bytes, rewriteRecord) : null;
  const unsettled = { profilePath: profile.key, subsystem: record.subsystem, recordId: record.id, settled: false };
  // With no claim in the queue, an unsettled row is what a crash left before step 2 or after a put-back.
  if (!record.isClaim) await database.pendingDecision.deleteMany({ where: unsettled });
  const createdAt = decisionTime(ctx, profile, record);
  const data = { ...unsettled, ...choice, hash: record.hash, token: randomUUID(), createdAt, record: kept };
  const decision = await database.pendingDecision.create({ data });
  await database.actionEffect.create({ data: { action, kind: DECISION_EFFECT, subject: decision.id, on: true } });
  return decision;
}

async function finishDecision(ctx: Context, claim: QueueFile, id: number, revision?: number): Promise<void> {
  try {
    await (await ctx.db()).pendingDecision.updateMany({ where: { id }, data: { settled: true, revision } });
    removeClaim(claim);
  } catch {
    // The write has landed, so this is no failure. The claim stays, and the next holder of history finishes it.
  }
}

/** Finishes a decision whose write landed, and says so. Otherwise its record goes back as if nothing had happened. */
async function settleClaim(ctx: Context, profile: Profile, claim: QueueFile, decision: PendingDecision) {
  const landed = await findLanded(ctx, profile, decision);
  if (landed) {
    await finishDecision(ctx, claim, decision.id, landed.revision);
  } else {
    await inQueue(profile, claim.subsystem, () => releaseClaim(claim));
    await (await ctx.db()).pendingDecision.deleteMany({ where: { id: decision.id } });
  }
  return landed;
}

async function findLanded(ctx: Context, profile: Profile, decision: PendingDecision) {
  const { id, settled, outcome, target } = decision;
  // Nothing is written for a rejection, so taking the record out was the whole of it.
  if (settled || outcome !== 'approved') return { revision: decision.revision ?? undefined };
  if (!isTarget(target)) return (await findApprovals(ctx, profile, [id])).length > 0 ? {} : undefined;
  const revision = await findLandedRevision(ctx, profile, target, referenceOf(decision));
  return revision === undefined ? undefined : { revision };
}

function referenceOf({ token }: PendingDecision): string {
  return `pending:${token}`;
}

/** An approval outdates the rivals staged before it. A record from the future shows that the clock has jumped back. */
function decisionTime(ctx: Context, profile: Profile, { subsystem, createdAt }: PendingRecord): Date {
  const waiting = createdAt > ctx.now().getTime() ? refreshQueue(ctx, profile, subsystem).records : [];
  const times = waiting.map((other) => other.createdAt);
  return afterAll(ctx.now(), times);
}

function readOversized({ proposal, path }: PendingRecord): Buffer | undefined {
  const isOversized = proposal.kind === 'invalid' && proposal.cause === 'too_large';
  return isOversized && (statOf(path)?.size ?? 0) <= MAX_KEPT_BYTES ? readBytes(path, MAX_KEPT_BYTES) : undefined;
}
