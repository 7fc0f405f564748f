import fs from 'node:fs';
import path from 'node:path';
import type Sqlite from 'better-sqlite3';
import { AppError } from '@/server/rules/errors';
import { errnoOf, explainFileError, withFileErrors } from '@/server/system/fs-errors';
import { fingerprint } from '@/server/system/read-file';
import { openReadOnly } from './database-files';

const PAGES_PER_STEP = 1024;
const CHUNK_BYTES = 1 << 20;
const FREE_PASSES = 8;

type OnBytes = (bytes: number) => void;

/**
 * A consistent copy, during which Hermes can write. It may open the file itself, and closing that drops every lock
 * of this process on it. So the server calls it only through a job.
 */
export async function copyDatabase(source: string, destination: string, onBytes: OnBytes): Promise<void> {
  withFileErrors(destination, () => fs.writeFileSync(destination, '', { flag: 'wx', mode: 0o600 }));
  let database: Sqlite.Database | undefined;
  try {
    database = openReadOnly(source);
    if (!copyInPasses(database, destination, onBytes)) await copySnapshot(database, destination, onBytes);
  } catch (error) {
    if (['SQLITE_FULL', 'ENOSPC'].includes(errnoOf(error) ?? '')) throw explainFileError(error, destination);
    const reason = error instanceof Error ? error.message : String(error);
    const advice =
      path.basename(source) === 'state.db' ? 'go on without conversations' : 'move it aside if it is damaged';
    const message = `Could not copy ${source}: ${reason}. Try again, or ${advice}.`;
    throw new AppError('database_copy_failed', message, { path: source, reason });
  } finally {
    database?.close();
  }
}

/** With a write-ahead log a reader holds nobody up, and one open transaction keeps the backup from starting over. */
async function copySnapshot(database: Sqlite.Database, destination: string, onBytes: OnBytes): Promise<void> {
  withFileErrors(destination, () => fs.truncateSync(destination));
  beginReading(database);
  const stepBytes = PAGES_PER_STEP * Number(database.pragma('page_size', { simple: true }));
  const progress = () => {
    onBytes(stepBytes);
    return PAGES_PER_STEP;
  };
  await database.backup(destination, { progress });
}

/**
 * With a rollback journal a reader blocks every writer, and SQLite's backup starts over at each write. So the bytes
 * are copied with no lock, and then compared, until a pass meets no write. A comparison takes a fraction of the time
 * of a copy. Only if Hermes never pauses for that long does it wait, for one of them. False if there is a log.
 */
function copyInPasses(database: Sqlite.Database, destination: string, onBytes: OnBytes): boolean {
  /** Taken under a read lock, when no write is half done. */
  const stateNow = (work?: () => void) => {
    beginReading(database);
    try {
      if (database.pragma('journal_mode', { simple: true }) === 'wal') return undefined;
      work?.();
      return [database.pragma('data_version', { simple: true }), fingerprint(database.name)].join();
    } finally {
      database.exec('COMMIT');
    }
  };
  let before = stateNow();
  if (before === undefined) return false;
  using from = openFile(database.name, 'r');
  using to = openFile(destination, 'r+');
  for (let pass = 0; pass < FREE_PASSES && before !== undefined; pass++) {
    mirror(from.descriptor, to.descriptor, pass === 0 ? onBytes : undefined);
    const after = stateNow();
    if (after === before) return true;
    before = after;
  }
  return stateNow(() => mirror(from.descriptor, to.descriptor)) !== undefined;
}

function beginReading(database: Sqlite.Database): void {
  database.exec('BEGIN; SELECT count(*) FROM sqlite_master');
}

/** Writes only the chunks that differ. */
function mirror(from: number, to: number, onBytes?: OnBytes): void {
  const [theirs, ours] = [Buffer.allocUnsafe(CHUNK_BYTES), Buffer.allocUnsafe(CHUNK_BYTES)];
  let position = 0;
  for (let length; (length = fs.readSync(from, theirs, 0, CHUNK_BYTES, position)) > 0; position += length) {
    const held = fs.readSync(to, ours, 0, length, position);
    const isSame = theirs.compare(ours, 0, held, 0, length) === 0;
    for (let done = 0; !isSame && done < length;)
      done += fs.writeSync(to, theirs, done, length - done, position + done);
    onBytes?.(length);
  }
  fs.ftruncateSync(to, position);
}

function openFile(file: string, flags: string): Disposable & { descriptor: number } {
  const descriptor = fs.openSync(file, flags);
  return { descriptor, [Symbol.dispose]: () => fs.closeSync(descriptor) };
}
