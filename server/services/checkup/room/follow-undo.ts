import type { Profile } from '@/server/hermes/profiles';
import type { RoomBatch } from '@/server/storage/generated/client';
import type { Context } from '../../context';
import { putBack, takeBack } from './side-effects';

/** Keeps a batch's skills and limit in step with its entries, wherever the undo came from. */
export async function followUndo(ctx: Context, profile: Profile, revisionId: number): Promise<void> {
  const database = await ctx.db();
  let isUndone = true;
  let revision = await database.revision.findFirst({ where: { id: revisionId } });
  // Undoing an undo makes the change again, and so on down the chain.
  while (revision?.cause === 'undo' && revision.reference) {
    isUndone = !isUndone;
    revision = await database.revision.findFirst({ where: { id: Number(revision.reference.split(':')[1]) } });
  }
  if (revision?.cause !== 'make_room' || !revision.reference) return;
  const batch = await database.roomBatch.findUnique({ where: { reference: revision.reference } });
  if (batch) await settleBatch(ctx, profile, batch, isUndone);
}

export async function settleBatch(ctx: Context, profile: Profile, batch: RoomBatch, isUndone: boolean): Promise<void> {
  await (isUndone ? takeBack : putBack)(ctx, profile, batch);
  const database = await ctx.db();
  await database.roomBatch.updateMany({ where: { id: batch.id }, data: { undoneAt: isUndone ? ctx.now() : null } });
}
