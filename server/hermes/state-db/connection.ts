import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { AppError, toProblem } from '@/server/rules/errors';
import { remembering } from '@/server/rules/remembering';
import { errnoOf } from '@/server/system/fs-errors';

const LOCK_PATIENCE_MS = 2000;
const LOCK_POLL_MS = 20;

export type Row = Record<string, unknown>;

/**
 * A read-only view of state.db. Each query runs to its end at once, so no lock outlives it and Hermes never waits
 * for more than one page of rows. Close it soon: Hermes puts off its upkeep while anybody has the file open.
 */
export class StateDb implements Disposable {
  private readonly tables = new Set<unknown>();
  private readonly prepare = remembering((sql) => this.database.prepare<unknown[], Row>(sql));
  private readonly columnsOf = remembering((table) => this.prepare(`SELECT * FROM ${table}`).columns());

  private constructor(
    readonly file: string,
    private readonly database: Sqlite.Database,
  ) {}

  static async open(file: string): Promise<StateDb> {
    let state: StateDb;
    try {
      // Never writable: on closing, such a connection can delete the log that Hermes is writing to.
      state = new StateDb(file, new Sqlite(file, { readonly: true, fileMustExist: true, timeout: 0 }));
    } catch (error) {
      throw explain(error, file);
    }
    try {
      // It also loads the schema, so that asking for a table's columns later needs no lock.
      const tables = await state.all("SELECT name FROM sqlite_schema WHERE type = 'table'");
      for (const { name } of tables) state.tables.add(name);
      if (!state.has('sessions', 'id') || !state.has('messages', 'session_id')) {
        throw stateDbDamaged(file, 'it has no sessions and messages tables');
      }
      return state;
    } catch (error) {
      state[Symbol.dispose]();
      throw error;
    }
  }

  has(table: string, column: string): boolean {
    return this.tables.has(table) && this.columnsOf(table).some(({ name }) => name === column);
  }

  /** The column's name, or NULL for one that this file's schema lacks. */
  column(table: string, name: string): string {
    return this.has(table, name) ? `${table}.${name}` : 'NULL';
  }

  select(table: string, names: readonly string[]): string {
    return names.map((name) => `${this.column(table, name)} AS ${name}`).join(', ');
  }

  /** Waits out a writer's lock here and not in SQLite, where it would stop the whole server. */
  async all(sql: string, ...parameters: unknown[]): Promise<Row[]> {
    const deadline = performance.now() + LOCK_PATIENCE_MS;
    for (;;) {
      try {
        return this.prepare(sql).all(...parameters);
      } catch (error) {
        if (!isBusy(error) || performance.now() > deadline) throw explain(error, this.file);
      }
      await sleep(LOCK_POLL_MS);
    }
  }

  [Symbol.dispose](): void {
    this.database.close();
  }
}

/** A cell as text, whatever was stored in it. Bytes that are not UTF-8 become replacement characters. */
export function textCell(value: unknown): string | null {
  if (typeof value === 'string') return value;
  if (Buffer.isBuffer(value)) return value.toString('utf8');
  return typeof value === 'number' ? String(value) : null;
}

function isBusy(error: unknown): boolean {
  return /^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(errnoOf(error) ?? '');
}

function explain(error: unknown, file: string): AppError {
  const reason = toProblem(error).message;
  if (isBusy(error)) {
    const message = `Another program has locked ${file}, so its conversations cannot be read just now. Try again in a moment.`;
    return new AppError('state_db_locked', message, { path: file });
  }
  if (/^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(errnoOf(error) ?? '')) return stateDbDamaged(file, reason);
  const cause = accessProblem(file) ?? reason;
  const message = `Cannot read ${file}: ${cause}. Run memdesk as the user who runs Hermes, on the same machine.`;
  return new AppError('state_db_unreadable', message, { path: file, reason: cause });
}

function accessProblem(file: string): string | undefined {
  const allows = (target: string, mode: number) => {
    try {
      fs.accessSync(target, mode);
      return true;
    } catch {
      return false;
    }
  };
  if (!allows(file, fs.constants.R_OK)) return 'permission is denied, or it has just been removed';
  if (!allows(path.dirname(file), fs.constants.W_OK)) {
    return 'its folder is read-only, and SQLite must create state.db-shm there to read it';
  }
  return undefined;
}

function stateDbDamaged(file: string, reason: string): AppError {
  const message = `${file} is damaged: ${reason}. Run "hermes doctor", or restore it from a backup. Memory is not affected.`;
  return new AppError('state_db_damaged', message, { path: file, reason });
}
