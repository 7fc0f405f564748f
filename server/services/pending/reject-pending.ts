import type { Context } from '../context';
import { beginDecision, withRecord } from './decide';
import { assertAsSeen } from './review-record';
import type { Decided, RejectInput } from './schemas';

/** Takes any record out of the queue, a broken or foreign one too, and keeps it so that it can be put back. */
export function rejectPending(ctx: Context, input: RejectInput & { action?: string }): Promise<Decided> {
  return withRecord(ctx, input, async (ctx, profile, record) => {
    assertAsSeen(input.seen, record);
    return (await beginDecision(ctx, profile, record, 'rejected', { action: input.action })).finish();
  });
}
