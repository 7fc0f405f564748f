import { listProfiles } from '@/server/hermes/profiles';
import { stateDbPath } from '@/server/hermes/state-db/file';
import { databasePath } from '@/server/storage/data-directory';
import { statOf } from '@/server/system/read-file';
import type { Context } from '../context';

/** The size of every database that holds conversations. */
export function storedBytes({ home, dataDirectory }: Context): number {
  const stored = [databasePath(dataDirectory), ...listProfiles(home).map(stateDbPath)];
  return stored.reduce((sum, file) => sum + sizeOf(file), 0);
}

function sizeOf(file: string): number {
  try {
    return statOf(file)?.size ?? 0;
  } catch {
    // Whoever reads it will say what is wrong.
    return 0;
  }
}
