import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { AppError, orNothing } from '@/server/rules/errors';
import { listFileHolders } from '@/server/system/file-holders';
import { errnoOf, withFileErrors } from '@/server/system/fs-errors';
import { realPath } from '@/server/system/paths';
import { statOf } from '@/server/system/read-file';
import { rename } from '@/server/system/rename';
import { copyOwner, ensureDirectory, syncDirectory } from '@/server/system/write-file';

// A live database is opened read-only, and through SQLite: closing any other descriptor on it drops our locks.

/** Our own server opens it for a moment now and then. */
const HOLDER_PATIENCE_MS = 3000;

/** False only when SQLite finds damage. A database that is merely busy is not damaged. */
export function isSound(file: string): boolean {
  try {
    return withReadOnly(file, (database) => database.pragma('quick_check(1)', { simple: true }) === 'ok');
  } catch (error) {
    return !meansDamage(error);
  }
}

export function meansDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(errnoOf(error) ?? '');
}

export function hasTable(file: string, name: string): boolean {
  const query = 'SELECT 1 FROM sqlite_master WHERE name = ?';
  return orNothing(() => withReadOnly(file, (database) => database.prepare(query).get(name))) !== undefined;
}

/** Changes when the database is written to, and not when it is read. */
export function writeStamp(file: string): string {
  const [main, log] = [statOf(file), statOf(`${file}-wal`)];
  return [main?.size, main?.mtimeMs, log?.size ? `${log.size}:${log.mtimeMs}` : ''].join();
}

export async function assertClosed(file: string): Promise<void> {
  const deadline = performance.now() + HOLDER_PATIENCE_MS;
  for (;;) {
    const holders = await listFileHolders(realPath(file));
    if (holders.length === 0) return;
    if (performance.now() > deadline) throw databaseInUse(file, holders);
    await sleep(200);
  }
}

export function databaseInUse(file: string, pids: readonly number[]): AppError {
  const message = `${file} is in use (pid ${pids.join(', ')}), and replacing it would corrupt it. Stop Hermes and try again.`;
  return new AppError('database_in_use', message, { path: file, pids: pids.join(', ') });
}

/** Puts a copy in a closed database's place. The present one stays beside it, with its log; its path is returned. */
export async function replaceDatabase(link: string, copy: string, tag: string): Promise<string | undefined> {
  const file = realPath(link);
  const temporary = `${file}.memdesk.tmp`;
  const aside = `${file}.before-restore-${tag}`;
  ensureDirectory(path.dirname(file));
  try {
    withFileErrors(file, () => stageCopy(copy, temporary, statOf(file)));
    await assertClosed(file);
    return withFileErrors(file, () => {
      const existed = fs.existsSync(file);
      // The whole of the newer database is safe under its second name before any part of it goes.
      for (const suffix of ['', '-wal', '-journal']) keepAs(`${file}${suffix}`, `${aside}${suffix}`);
      for (const suffix of ['-wal', '-shm', '-journal']) fs.rmSync(`${file}${suffix}`, { force: true });
      rename(temporary, file);
      syncDirectory(path.dirname(file));
      return existed ? aside : undefined;
    });
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

function stageCopy(copy: string, temporary: string, existing: fs.Stats | undefined): void {
  fs.copyFileSync(copy, temporary);
  const descriptor = fs.openSync(temporary, 'r+');
  try {
    copyOwner(descriptor, existing ?? fs.statSync(path.dirname(temporary)));
    if (existing) fs.fchmodSync(descriptor, existing.mode & 0o7777);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function keepAs(file: string, aside: string): void {
  if (!fs.existsSync(file)) return;
  try {
    fs.linkSync(file, aside);
  } catch {
    fs.copyFileSync(file, aside, fs.constants.COPYFILE_EXCL);
  }
}

export function openReadOnly(file: string): Sqlite.Database {
  return new Sqlite(file, { readonly: true, fileMustExist: true, timeout: 10_000 });
}

function withReadOnly<T>(file: string, read: (database: Sqlite.Database) => T): T {
  const database = openReadOnly(file);
  try {
    return read(database);
  } finally {
    database.close();
  }
}
