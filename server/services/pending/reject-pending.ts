import { resolveProfile } from '@/server/hermes/profiles';
import type { Context } from '../context';
import { carryOut, withPendingRecord } from './decide';
import { assertAsSeen } from './review-record';
import type { Decided, RejectInput } from './schemas';

/** Takes any record out of the queue, a broken or foreign one too, and keeps it so that it can be put back. */
export function rejectPending(ctx: Context, input: RejectInput): Promise<Decided> {
  const profile = resolveProfile(ctx.home, input.profile);
  return withPendingRecord(ctx, profile, input, (record) => {
    assertAsSeen(input.seen, record);
    return carryOut(ctx, profile, record, { outcome: 'rejected' });
  });
}
