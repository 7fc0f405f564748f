import fs from 'node:fs';
import Sqlite from 'better-sqlite3';
import { AppError, toProblem } from '@/server/rules/errors';
import { databasePath } from '../data-directory';
import type { Erasure } from '../erasures';

/** As `loadErasures`, but without Prisma, which takes longer to load than the worker takes to index a new message. */
export function readErasures(dataDirectory: string): Erasure[] {
  const file = databasePath(dataDirectory);
  if (!fs.existsSync(file)) return [];
  let database: Sqlite.Database | undefined;
  try {
    database = new Sqlite(file, { fileMustExist: true });
    const isMigrated = database.prepare("SELECT 1 FROM sqlite_master WHERE name = 'Erasure'").get() !== undefined;
    return isMigrated ? database.prepare<[], Erasure>('SELECT length, checksum, salt, hash FROM Erasure').all() : [];
  } catch (error) {
    const cause = toProblem(error).message;
    const message = `Indexing is paused, because the list of erased texts in ${file} cannot be read: ${cause}.`;
    throw new AppError('data_unreadable', message, { path: file });
  } finally {
    database?.close();
  }
}
