import { join } from 'node:path';
import { databasePath } from '@/server/storage/data-directory';
import type { DatabaseStatus } from '@/server/storage/database-keeper';
import { fileIncludes } from '@/server/system/disk';
import { listNames } from '@/server/system/read-file';
import type { Context } from '../context';
import type { Holder } from '../feature';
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

/** A damaged file cannot be rewritten, and is the owner's to delete. */
export async function findInSetAside({ dataDirectory }: Context, text: string): Promise<Holder[]> {
  const holders: Holder[] = [];
  for (const location of listNames(dataDirectory).map((name) => join(dataDirectory, name))) {
    if (location.startsWith(`${databasePath(dataDirectory)}.damaged-`) && (await fileIncludes(location, text)))
      holders.push({ kind: 'backup', profile: '', location });
  }
  return holders;
}
