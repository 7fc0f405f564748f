import fs from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3';
import { AppError, hasCode } from '@/server/rules/errors';
import { errnoOf, explainFileError, withFileErrors } from '@/server/system/fs-errors';
import { ensureDirectory } from '@/server/system/write-file';
import { databasePath, dataBusy } from './data-directory';
import { PrismaClient, type Prisma } from './generated/client';
import { migrate } from './migrate';

export type Database = PrismaClient;
export type Transaction = Prisma.TransactionClient;

const BUSY_TIMEOUT_MS = 10_000;

/** `onDamage` hears of each query that finds the file damaged. */
export async function openDatabase(dataDirectory: string, onDamage: (error: AppError) => void): Promise<Database> {
  const file = databasePath(dataDirectory);
  ensureDirectory(dataDirectory);
  // The log of a database that was deleted or moved away does not belong to a new one.
  for (const sidecar of sidecarsOf(file))
    if (fs.existsSync(sidecar) && !fs.existsSync(file)) fs.rmSync(sidecar, { force: true });
  // SQLite gives its journal files the mode of the database. Never reopen it: closing would drop our locks.
  if (!fs.existsSync(file)) withFileErrors(file, () => fs.closeSync(fs.openSync(file, 'a', 0o600)));
  // Prisma's query compiler is WebAssembly. Optimising it takes about 70 MB, and saves nothing at our sizes.
  setFlagsFromString('--no-wasm-tier-up');
  setFlagsFromString('--no-wasm-dynamic-tiering');
  const explain = (error: unknown): never => {
    const explained = explainDatabaseError(error, dataDirectory);
    if (hasCode(explained, 'data_unreadable')) onDamage(explained);
    throw explained;
  };
  let client: PrismaClient | undefined;
  try {
    migrate(file);
    client = new PrismaClient({
      // The default quotes the calling source, which here is a bundle.
      errorFormat: 'minimal',
      adapter: new PrismaBetterSqlite3({ url: `file:${file}`, timeout: BUSY_TIMEOUT_MS }),
    });
    const database = withErrorCodes(client, explain);
    // A revision must be on disk before the file it protects is replaced.
    await database.$queryRaw`PRAGMA synchronous = FULL`;
    // The driver's default of 16 MB only fills with old revisions, which are rarely read again.
    await database.$queryRaw`PRAGMA cache_size = -2000`;
    // The first model query is slow, so it is made here and not under Hermes's lock.
    await database.revision.findFirst({ select: { id: true } });
    return database;
  } catch (error) {
    await client?.$disconnect();
    return explain(error);
  }
}

export function sidecarsOf(file: string): [log: string, index: string] {
  return [`${file}-wal`, `${file}-shm`];
}

/**
 * Runs `work` in a transaction that holds the write lock from its start, so that no query in it waits.
 * There is one connection, and its queries are synchronous underneath. So as long as `work` awaits nothing else,
 * it has this turn of the event loop to itself, and no other request's query falls into the transaction.
 */
export async function withWriteLock<T>(database: Database, work: (transaction: Transaction) => Promise<T>): Promise<T> {
  await nextTurn();
  const run = async (transaction: Transaction) => {
    // Prisma has no BEGIN IMMEDIATE. A write takes the lock even if it matches nothing.
    await transaction.$executeRaw`DELETE FROM _migrations WHERE 0`;
    return work(transaction);
  };
  return database.$transaction(run, { timeout: 6 * BUSY_TIMEOUT_MS });
}

function withErrorCodes(client: PrismaClient, explain: (error: unknown) => never): Database {
  const queries = client.$extends({ query: { $allOperations: ({ args, query }) => query(args).catch(explain) } });
  // Beginning and committing are no operations, and can fail too.
  const $transaction = (...args: Parameters<typeof queries.$transaction>) =>
    queries.$transaction(...args).catch(explain);
  return queries.$extends({ client: { $transaction } }) as unknown as Database;
}

/** Prisma wraps SQLite's errors, and quotes the query, which may hold an entry. Keep the cause alone. */
function explainDatabaseError(error: unknown, dataDirectory: string): unknown {
  if (!(error instanceof Error) || error instanceof AppError) return error;
  const file = databasePath(dataDirectory);
  const as = (code: string) => explainFileError(Object.assign(new Error(code), { code }), file);
  if (/disk is full/.test(error.message)) return as('ENOSPC');
  if (/readonly database|unable to open database/.test(error.message)) return as('EACCES');
  if (/disk I\/O error/.test(error.message)) {
    return fs.statfsSync(dataDirectory).bavail === 0 ? as('ENOSPC') : as('SQLITE_IOERR');
  }
  if (errnoOf(error) === 'P1008' || /database is locked/.test(error.message)) return dataBusy(dataDirectory);
  return /not a database|image is malformed|malformed database schema/.test(error.message)
    ? dataUnreadable(dataDirectory)
    : error;
}

function dataUnreadable(dataDirectory: string): AppError {
  const path = databasePath(dataDirectory);
  const message = `${path} is damaged. Move it aside, or let the page do so, and memdesk starts a new history with no restart. Hermes's files are not affected.`;
  return new AppError('data_unreadable', message, { path });
}

export function isUniqueViolation(error: unknown): boolean {
  return errnoOf(error) === 'P2002';
}
