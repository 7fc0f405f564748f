import { listQueue, readRecord, type PendingRecord, type QueueFile } from '@/server/hermes/pending-queue';
import { RECORD_ID, SUBSYSTEMS } from '@/server/hermes/pending-record';
import type { Profile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import type { Context } from '../context';
import type { ItemInput } from './schemas';

export async function requireRecord(
  ctx: Context,
  profile: Profile,
  { id, subsystem }: ItemInput,
): Promise<PendingRecord> {
  for (const name of subsystem ? [subsystem] : SUBSYSTEMS) {
    const { records, claims } = listQueue(profile, name);
    assertUnclaimed(claims, id);
    const file = records.find((other) => other.id === id);
    const record = file && readRecord(file);
    if (record) return record;
  }
  throw await notPending(ctx, profile, id);
}

export function assertUnclaimed(claims: readonly QueueFile[], id: string): void {
  if (!claims.some((claim) => claim.id === id)) return;
  const message =
    `Record ${id} is claimed: another approval is applying it, or was interrupted. ` +
    'If it stays so, resolve it in the Pending page or with "memdesk pending resolve".';
  throw new AppError('pending_claimed', message, { id });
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
