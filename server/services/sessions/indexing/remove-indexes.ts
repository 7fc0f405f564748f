import fs from 'node:fs';
import { listIndexFiles, readIndex, removeIndex, withIndexLock } from '@/server/storage/search-index/files';
import type { Context } from '../../context';
import { allScopes } from '../scopes';

export async function removeIndexes(ctx: Context, choose: (file: string) => boolean): Promise<void> {
  await withIndexLock(ctx.dataDirectory, () => listIndexFiles(ctx.dataDirectory).filter(choose).forEach(removeIndex));
}

/** The words of a profile or a database that has been deleted must not live on in our folder. */
export async function removeOrphanIndexes(ctx: Context): Promise<void> {
  const scopes = allScopes(ctx);
  const isOrphan = (file: string) => {
    const scope = scopes.find((candidate) => candidate.file === file);
    return scope ? scope.stamp() === undefined : !belongsToAnotherHome(file);
  };
  if (listIndexFiles(ctx.dataDirectory).some(isOrphan)) await removeIndexes(ctx, isOrphan);
}

function belongsToAnotherHome(file: string): boolean {
  try {
    return readIndex(file, (_database, state) => fs.existsSync(state.profilePath)) ?? false;
  } catch {
    return false;
  }
}
