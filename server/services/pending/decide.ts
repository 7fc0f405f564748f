import { randomUUID } from 'node:crypto';
import { claimRecord } from '@/server/hermes/pending-claims';
import { listQueue, readRecord, type PendingRecord, type QueueFile } from '@/server/hermes/pending-queue';
import { RECORD_ID, SUBSYSTEMS, type Subsystem } from '@/server/hermes/pending-record';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { afterAll } from '@/server/rules/clock';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import { loadErasures, redact } from '@/server/storage/erasures';
import { readBytes, statOf } from '@/server/system/read-file';
import type { Context } from '../context';
import { DECISION_EFFECT } from './decision-effect';
import { rewriteRecord } from './erase-decisions';
import { refreshQueue } from './refresh-queue';
import { changedSinceSeen } from './review-record';
import type { Decided, ItemInput } from './schemas';
import { finishDecision, holdDecisions, inQueue, settleClaim, writeReference } from './settle';

/** An oversized record is still kept with its rejection, up to this size. */
const MAX_KEPT_BYTES = 16 * 1024 * 1024;

type Effect = Pick<Decided, 'changes' | 'files' | 'warnings' | 'revision' | 'used' | 'limit'>;

/** A decision that is logged and has claimed its record. */
interface OpenDecision {
  id: number;
  /** Goes with the write, so that a crash can be told from a write that landed. */
  reference: string;
  action: string;
  finish(effect?: Effect): Promise<Decided>;
  /** Puts the record back and throws the error again, unless it came after the write had landed. */
  recover(error: unknown): Promise<Decided>;
}

/** Finds the record and lets `work` decide it. Meanwhile no other process of ours can. */
export async function withRecord(
  ctx: Context,
  input: ItemInput,
  work: (ctx: Context, profile: Profile, record: PendingRecord) => Promise<Decided>,
): Promise<Decided> {
  const profile = resolveProfile(ctx.home, input.profile);
  return holdDecisions(ctx, profile, async (ctx) => work(ctx, profile, await requireRecord(ctx, profile, input)));
}

async function requireRecord(ctx: Context, profile: Profile, { id, subsystem }: ItemInput): Promise<PendingRecord> {
  for (const name of subsystem ? [subsystem] : SUBSYSTEMS) {
    const { records, claims } = listQueue(profile, name);
    assertUnclaimed(claims, id);
    const file = records.find((other) => other.id === id);
    const record = file && readRecord(file);
    if (record) return record;
  }
  throw await notPending(ctx, profile, id);
}

function assertUnclaimed(claims: readonly QueueFile[], id: string): void {
  if (!claims.some((claim) => claim.id === id)) return;
  const message =
    `Record ${id} is claimed: another approval is applying it, or was interrupted. ` +
    'If it stays so, resolve it in the Pending page or with "memdesk pending resolve".';
  throw new AppError('pending_claimed', message, { id });
}

/** The queue that holds this id, as a record or a claim. */
export function findSubsystem(profile: Profile, { id, subsystem }: ItemInput): Subsystem | undefined {
  return (subsystem ? [subsystem] : SUBSYSTEMS).find((name) =>
    Object.values(listQueue(profile, name)).some((files) => files.some((file) => file.id === id)),
  );
}

/** The first two steps of those in settle.ts, which make a decision happen exactly once. History must be held. */
export async function beginDecision(
  ctx: Context,
  profile: Profile,
  record: PendingRecord,
  outcome: Decided['outcome'],
  { edited = false, action = randomUUID() }: { edited?: boolean; action?: string } = {},
): Promise<OpenDecision> {
  const { id, subsystem, hash } = record;
  const database = await ctx.db();
  const erasures = await loadErasures(database);
  const bytes = record.bytes ?? readOversized(record);
  const kept = bytes && erasures.length > 0 ? rewriteRecord(bytes, (text) => redact(text, erasures)) : bytes;
  const target = subsystem === 'memory' ? (record.target ?? null) : null;
  const token = randomUUID();
  const about = { profilePath: profile.key, subsystem, recordId: id };
  // With no claim in the queue, an unsettled row is what a crash left before step 2 or after a put-back.
  if (!record.isClaim) await database.pendingDecision.deleteMany({ where: { ...about, settled: false } });
  const decision = await database.pendingDecision.create({
    data: {
      ...about,
      hash,
      outcome,
      target,
      edited,
      token,
      settled: false,
      createdAt: decisionTime(ctx, profile, record),
      record: kept ? new Uint8Array(kept) : null,
    },
  });
  await database.actionEffect.create({ data: { action, kind: DECISION_EFFECT, subject: decision.id, on: true } });

  const claim = await inQueue(profile, subsystem, () => {
    if (!record.isClaim) assertUnclaimed(listQueue(profile, subsystem).claims, id);
    if ((readRecord(record)?.hash ?? hash) !== hash) throw changedSinceSeen(id);
    return claimRecord(record, token);
  });
  if (!claim) throw await notPending(ctx, profile, id);
  const decided = { id, subsystem, outcome, decision: decision.id, target, changes: [], warnings: [] };
  const open: OpenDecision = {
    id: decision.id,
    reference: writeReference(token),
    action,
    async finish(effect) {
      await finishDecision(ctx, claim, decision.id, effect?.revision);
      return { ...decided, ...effect };
    },
    async recover(error) {
      const landed = await settleClaim(ctx, profile, claim, decision).catch(() => undefined);
      if (!landed) throw error;
      return { ...decided, ...landed };
    },
  };
  // Older versions of Hermes take no lock, so the file may have been swapped since it was read.
  if (outcome === 'approved' && readRecord(claim)?.hash !== hash) await open.recover(changedSinceSeen(id));
  return open;
}

/** An approval outdates the rivals staged before it. A record from the future shows that the clock has jumped back. */
function decisionTime(ctx: Context, profile: Profile, { subsystem, createdAt }: PendingRecord): Date {
  const waiting = createdAt > ctx.now().getTime() ? refreshQueue(ctx, profile, subsystem).records : [];
  return afterAll(
    ctx.now(),
    waiting.map((other) => other.createdAt),
  );
}

/** Says what became of the record, if we were the ones to decide it. */
export async function notPending(ctx: Context, profile: Profile, recordId: string): Promise<AppError> {
  const database = await ctx.db();
  const decision = await database.pendingDecision.findFirst({
    where: { profilePath: profile.key, recordId, settled: true, undoneAt: null },
    orderBy: { id: 'desc' },
    select: { outcome: true },
  });
  const id = truncate(recordId, 80);
  if (decision) {
    const { outcome } = decision;
    return new AppError('pending_decided', `Record ${id} has already been ${outcome}.`, { id, outcome });
  }
  const advice = RECORD_ID.test(recordId) ? 'It may have been decided in Hermes.' : 'An id is eight hex digits.';
  const message = `Profile '${profile.name}' has no pending write '${id}'. ${advice}`;
  return new AppError('pending_not_found', message, { id });
}

function readOversized({ proposal, path }: PendingRecord): Buffer | undefined {
  const isOversized = proposal.kind === 'invalid' && proposal.cause === 'too_large';
  return isOversized && (statOf(path)?.size ?? 0) <= MAX_KEPT_BYTES ? readBytes(path, MAX_KEPT_BYTES) : undefined;
}
