import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type Sqlite from 'better-sqlite3';
import { AppError } from '@/server/rules/errors';
import { errnoOf, explainFileError, withFileErrors } from '@/server/system/fs-errors';
import { statOf } from '@/server/system/read-file';
import { copyOwner, ensureDirectory } from '@/server/system/write-file';

export type Connection = Sqlite.Database;

const RETRY_MS = 25;
/** The newest layout of the catalog plugin's history tables that is known to tolerate direct writes. */
const KNOWN_HISTORY_SCHEMA = 2;

const indexRow = (row: string) =>
  `INSERT INTO facts_fts (rowid, content, tags) VALUES (${row}.fact_id, ${row}.content, ${row}.tags);`;
const UNINDEX_OLD =
  "INSERT INTO facts_fts (facts_fts, rowid, content, tags) VALUES ('delete', old.fact_id, old.content, old.tags);";

// The triggers carry the plugin's names, so that it adds no second set.
const SCHEMA = `
  CREATE TABLE facts (
    fact_id INTEGER PRIMARY KEY AUTOINCREMENT,
    content TEXT NOT NULL UNIQUE,
    category TEXT DEFAULT 'general',
    tags TEXT DEFAULT '',
    trust_score REAL DEFAULT 0.5,
    retrieval_count INTEGER DEFAULT 0,
    helpful_count INTEGER DEFAULT 0,
    created_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
    updated_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
    hrr_vector BLOB
  );
  CREATE VIRTUAL TABLE facts_fts USING fts5(content, tags, content=facts, content_rowid=fact_id);
  CREATE TRIGGER facts_ai AFTER INSERT ON facts BEGIN ${indexRow('new')} END;
  CREATE TRIGGER facts_ad AFTER DELETE ON facts BEGIN ${UNINDEX_OLD} END;
  CREATE TRIGGER facts_au AFTER UPDATE ON facts BEGIN ${UNINDEX_OLD} ${indexRow('new')} END;`;

const INDEX_SCHEMA = `
  CREATE TABLE IF NOT EXISTS entities (
    entity_id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    entity_type TEXT DEFAULT 'unknown',
    aliases TEXT DEFAULT '',
    created_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP
  );
  CREATE TABLE IF NOT EXISTS fact_entities (
    fact_id INTEGER REFERENCES facts (fact_id),
    entity_id INTEGER REFERENCES entities (entity_id),
    PRIMARY KEY (fact_id, entity_id)
  );
  CREATE TABLE IF NOT EXISTS memory_banks (
    bank_id INTEGER PRIMARY KEY AUTOINCREMENT,
    bank_name TEXT NOT NULL UNIQUE,
    vector BLOB NOT NULL,
    dim INTEGER NOT NULL,
    fact_count INTEGER DEFAULT 0,
    updated_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP
  );`;

/** Holographic's SQLite file, opened for one piece of work at a time. */
export class FactFile {
  constructor(
    readonly file: string,
    private readonly busyTimeoutMs: number,
  ) {}

  /** Undefined when nothing has been stored yet. Reading never creates the file. */
  async read<T>(work: (db: Connection) => T): Promise<T | undefined> {
    if (!statOf(this.file)) return undefined;
    return this.use({ readonly: true }, (db) => (this.hasFacts(db) ? work(db) : undefined));
  }

  async write<T>(work: (db: Connection) => T): Promise<T> {
    if (!statOf(this.file)) this.createFile();
    return this.use({ readonly: false }, (db) => {
      // An entry leaves its memory file on the strength of this commit.
      db.pragma('synchronous = FULL');
      db.pragma('secure_delete = ON');
      const transaction = db.transaction(() => {
        if (!this.hasFacts(db)) db.exec(SCHEMA);
        this.assertKnownLayout(db);
        db.exec(INDEX_SCHEMA);
        if (!hasVectorColumn(db)) db.exec('ALTER TABLE facts ADD COLUMN hrr_vector BLOB');
        return work(db);
      });
      return transaction.immediate();
    });
  }

  unreadable(reason: string): AppError {
    const message = `${this.file} is not a usable Holographic store (${reason}). Restore it from a backup; it was not changed.`;
    return new AppError('provider_file_unreadable', message, { path: this.file, reason });
  }

  /** SQLite's own busy timeout would hold up the whole server, so the waiting is done here. */
  private async use<T>(options: Sqlite.Options, work: (db: Connection) => T): Promise<T> {
    const { default: Database } = await import('better-sqlite3');
    const deadline = performance.now() + this.busyTimeoutMs;
    for (;;) {
      let db: Connection | undefined;
      try {
        db = new Database(this.file, { ...options, fileMustExist: true, timeout: 0 });
        return work(db);
      } catch (error) {
        if (!errnoOf(error)?.startsWith('SQLITE_BUSY')) throw this.explain(error);
        if (performance.now() >= deadline) throw this.busy();
      } finally {
        db?.close();
      }
      await sleep(RETRY_MS);
    }
  }

  private hasFacts(db: Connection): boolean {
    if (hasTable(db, 'facts')) return true;
    if (db.prepare('SELECT 1 FROM sqlite_master').get()) throw this.unreadable('it has tables, but none named facts');
    return false;
  }

  private assertKnownLayout(db: Connection): void {
    if (!hasTable(db, 'meta')) return;
    const version = Number(db.prepare("SELECT value FROM meta WHERE key = 'history_schema'").pluck().get() ?? 0);
    if (version <= KNOWN_HISTORY_SCHEMA) return;
    const message = `${this.file} was written by a newer Holographic plugin, so memdesk only reads it. Change it through Hermes.`;
    throw new AppError('provider_read_only', message, { path: this.file });
  }

  /** SQLite would make it readable by everyone. */
  private createFile(): void {
    const folder = path.dirname(this.file);
    ensureDirectory(folder);
    withFileErrors(this.file, () => {
      const descriptor = fs.openSync(this.file, 'a', 0o600);
      try {
        copyOwner(descriptor, fs.statSync(folder));
      } finally {
        fs.closeSync(descriptor);
      }
    });
  }

  private busy(): AppError {
    const seconds = this.busyTimeoutMs / 1000;
    const message = `Another program has kept ${this.file} locked for ${seconds} s. Try again; if it stays locked, restart Hermes.`;
    return new AppError('provider_busy', message, { path: this.file, seconds });
  }

  private explain(error: unknown): unknown {
    const damaged = /^SQLITE_(NOTADB|CORRUPT|ERROR)/.test(errnoOf(error) ?? '');
    return damaged && error instanceof Error ? this.unreadable(error.message) : explainFileError(error, this.file);
  }
}

/** The plugin's first version had none. */
export function hasVectorColumn(db: Connection): boolean {
  return db.prepare("SELECT 1 FROM pragma_table_info('facts') WHERE name = 'hrr_vector'").get() !== undefined;
}

export function hasTable(db: Connection, name: string): boolean {
  return db.prepare("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?").get(name) !== undefined;
}
