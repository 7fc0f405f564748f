import { resolveProfile } from '@/server/hermes/profiles';
import type { Context } from '../context';
import { beginDecision, holdQueueOf, requireRecord } from './decide';
import { assertAsSeen } from './review-record';
import type { Decided, RejectInput } from './schemas';

/** Takes any record out of the queue, a broken or foreign one too, and keeps it so that it can be put back. */
export async function rejectPending(ctx: Context, input: RejectInput): Promise<Decided> {
  const profile = resolveProfile(ctx.home, input.profile);
  using queue = await holdQueueOf(ctx, profile, input);
  const record = await requireRecord(ctx, profile, queue.subsystem, input.id);
  assertAsSeen(input.seen, record);
  return await (await beginDecision(ctx, profile, record, 'rejected')).finish();
}
