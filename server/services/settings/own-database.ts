import type { DatabaseStatus } from '@/server/storage/database-keeper';
import type { Context } from '../context';
import { announceChange } from '../watcher';

export async function readDatabaseStatus(ctx: Context): Promise<DatabaseStatus> {
  return (await ctx.keeper()).status();
}

/** Only for a damaged file, and only at the owner's word, since much of it may still be readable. */
export async function setDatabaseAside(ctx: Context): Promise<{ path: string }> {
  const path = await (await ctx.keeper()).setAside();
  announceChange(ctx, 'memory');
  return { path };
}
