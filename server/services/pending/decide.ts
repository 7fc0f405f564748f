import { randomUUID } from 'node:crypto';
import { claimRecord } from '@/server/hermes/pending-claims';
import { listQueue, readRecord, type PendingRecord } from '@/server/hermes/pending-queue';
import { RECORD_ID, SUBSYSTEMS, type Subsystem } from '@/server/hermes/pending-record';
import type { Profile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import { loadErasures, redact } from '@/server/storage/erasures';
import { readBytes, statOf } from '@/server/system/read-file';
import type { Context } from '../context';
import { rewriteRecord } from './erase-decisions';
import { changedSinceSeen } from './review-record';
import type { Decided, ItemInput } from './schemas';
import { finishDecision, settleClaim, withSettledQueue, writeReference } from './settle';

/** An oversized record is still kept with its rejection, up to this size. */
const MAX_KEPT_BYTES = 16 * 1024 * 1024;

type Effect = Pick<Decided, 'changes' | 'warnings' | 'revision' | 'used' | 'limit'>;

interface Verdict {
  outcome: Decided['outcome'];
  edited?: boolean;
  /** Makes the write, under the given reference. */
  apply?: (reference: string) => Effect | Promise<Effect>;
}

/** Runs `work` on the record with this id while nobody else can decide it. */
export async function withPendingRecord<T>(
  ctx: Context,
  profile: Profile,
  input: ItemInput,
  work: (record: PendingRecord) => Promise<T>,
): Promise<T> {
  const { id } = input;
  const subsystem = findSubsystem(profile, input);
  if (!subsystem) throw await notPending(ctx, profile, id);
  return withSettledQueue(ctx, profile, subsystem, async () => {
    const { records, claims } = listQueue(profile, subsystem);
    if (claims.some((claim) => claim.id === id)) {
      const message =
        `Record ${id} is claimed: another approval is applying it, or was interrupted. ` +
        'If it stays so, resolve it in the Pending page or with "memdesk pending resolve".';
      throw new AppError('pending_claimed', message, { id });
    }
    const file = records.find((other) => other.id === id);
    const record = file && readRecord(file);
    if (!record) throw await notPending(ctx, profile, id);
    return work(record);
  });
}

/** The queue that holds this id, as a record or a claim. */
export function findSubsystem(profile: Profile, { id, subsystem }: ItemInput): Subsystem | undefined {
  return (subsystem ? [subsystem] : SUBSYSTEMS).find((name) =>
    Object.values(listQueue(profile, name)).some((files) => files.some((file) => file.id === id)),
  );
}

/** Carries out a decision exactly once, in the order that settle.ts describes. The queue's lock must be held. */
export async function carryOut(
  ctx: Context,
  profile: Profile,
  record: PendingRecord,
  { outcome, edited = false, apply }: Verdict,
): Promise<Decided> {
  const { id, subsystem, hash } = record;
  const database = await ctx.db();
  const erasures = await loadErasures(database);
  const bytes = record.bytes ?? readOversized(record);
  const kept = bytes && erasures.length > 0 ? rewriteRecord(bytes, (text) => redact(text, erasures)) : bytes;
  const target = subsystem === 'memory' ? (record.target ?? null) : null;
  const token = randomUUID();
  const about = { profilePath: profile.path, subsystem, recordId: id };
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
      createdAt: ctx.now(),
      record: kept ? new Uint8Array(kept) : null,
    },
  });

  const claim = claimRecord(record, token);
  if (!claim) throw await notPending(ctx, profile, id);
  let effect: Effect = { changes: [], warnings: [] };
  try {
    // Older versions of Hermes take no lock, so the file may have been swapped since it was read.
    if (apply && readRecord(claim)?.hash !== hash) throw changedSinceSeen(id);
    if (apply) effect = await apply(writeReference(token));
    await finishDecision(ctx, claim, decision.id, effect.revision);
  } catch (error) {
    // An error can also come after the write has landed, and is then no failure of the approval.
    const landed = await settleClaim(ctx, profile, claim, decision).catch(() => undefined);
    if (!landed) throw error;
    effect = { ...effect, ...landed };
  }
  return { id, subsystem, outcome, decision: decision.id, target, ...effect };
}

/** Says what became of the record, if we were the ones to decide it. */
export async function notPending(ctx: Context, profile: Profile, recordId: string): Promise<AppError> {
  const database = await ctx.db();
  const decision = await database.pendingDecision.findFirst({
    where: { profilePath: profile.path, recordId, settled: true, undoneAt: null },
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
