import { listProfiles } from '@/server/hermes/profiles';
import { stateDbPath } from '@/server/hermes/state-db/file';
import { orNothing } from '@/server/rules/errors';
import { sum } from '@/server/rules/sessions/lists';
import { databasePath } from '@/server/storage/data-directory';
import { statOf } from '@/server/system/read-file';
import type { Context } from '../context';

/** The size of every database that holds conversations. */
export function storedBytes({ home, dataDirectory }: Context): number {
  const stored = [databasePath(dataDirectory), ...listProfiles(home).map(stateDbPath)];
  // Whoever reads a file that cannot be looked at will say what is wrong.
  return sum(stored, (file) => orNothing(() => statOf(file)?.size) ?? 0);
}
