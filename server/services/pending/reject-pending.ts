import { resolveProfile } from '@/server/hermes/profiles';
import type { Context } from '../context';
import { decide, holdDecisions } from './decide';
import { requireRecord } from './find-record';
import { assertAsSeen } from './review-record';
import type { Decided, RejectInput } from './schemas';

/** Takes any record out of the queue, a broken or foreign one too, and keeps it so that it can be put back. */
export async function rejectPending(ctx: Context, input: RejectInput & { action?: string }): Promise<Decided> {
  const profile = resolveProfile(ctx.home, input.profile);
  return holdDecisions(ctx, profile, async (ctx) => {
    const record = await requireRecord(ctx, profile, input);
    assertAsSeen(input.seen, record);
    return decide(ctx, profile, record, { outcome: 'rejected', action: input.action });
  });
}
