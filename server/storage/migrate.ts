import fs from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { AppError, hasCode } from '@/server/rules/errors';
import { packagePath } from '@/server/system/package-root';
import { listNames } from '@/server/system/read-file';
import { databasePath } from './data-directory';

/** Brings the database up to date in one transaction. One from a newer release is refused before any write. */
export function migrate(file: string, directory = migrationsPath()): void {
  const database = new Sqlite(file);
  try {
    if (pendingMigrations(database, directory).length === 0) return;
    database.pragma('journal_mode = WAL');
    // Prisma alters a table by dropping and recreating it, which would cascade. Inside a transaction this is ignored.
    database.pragma('foreign_keys = OFF');
    const applyAll = database.transaction(() => {
      database.exec('CREATE TABLE IF NOT EXISTS _migrations (name TEXT PRIMARY KEY)');
      // Asked again, because another process may have got here first.
      for (const name of pendingMigrations(database, directory)) {
        database.exec(fs.readFileSync(path.join(directory, name, 'migration.sql'), 'utf8'));
        database.prepare('INSERT INTO _migrations (name) VALUES (?)').run(name);
      }
    });
    applyAll.immediate();
  } finally {
    database.close();
  }
}

/** For whatever writes to the data folder without opening the database. */
export function refuseNewerData(dataDirectory: string): void {
  let database: Sqlite.Database | undefined;
  try {
    // Not read-only, which would leave its journal files behind.
    database = new Sqlite(databasePath(dataDirectory), { fileMustExist: true });
    pendingMigrations(database, migrationsPath());
  } catch (error) {
    // A database that is missing or damaged must not stop a search or a rollback.
    if (hasCode(error, 'data_too_new')) throw error;
  } finally {
    database?.close();
  }
}

function migrationsPath(): string {
  return packagePath('prisma', 'migrations');
}

function pendingMigrations(database: Sqlite.Database, directory: string): string[] {
  const known = listNames(directory);
  const started = database.prepare("SELECT 1 FROM sqlite_master WHERE name = '_migrations'").get();
  const applied = started ? database.prepare<[], string>('SELECT name FROM _migrations').pluck().all() : [];
  if (applied.some((name) => !known.includes(name))) {
    const message = `${database.name} was written by a newer memdesk, and is left as it is. Update memdesk to open it.`;
    throw new AppError('data_too_new', message, { path: database.name });
  }
  return known.filter((name) => !applied.includes(name));
}
