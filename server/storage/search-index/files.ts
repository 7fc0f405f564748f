import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import type { StoreMark } from '@/server/rules/sessions/stored';
import { errnoOf, withFileErrors } from '@/server/system/fs-errors';
import { sha256 } from '@/server/system/hash';
import { withLock } from '@/server/system/lock';
import { listNames, statOf } from '@/server/system/read-file';
import { rename } from '@/server/system/rename';
import { ensureDirectory } from '@/server/system/write-file';
import { refuseNewerData } from '../migrate';

/** Raise it when the tables or the terms change. An index of another format is built again. */
const FORMAT = 4;
const LOCK_TIMEOUT_MS = 120_000;
const SUFFIXES = ['', '-wal', '-shm'];

// `terms` holds no text, only which documents have which terms. A document is one passage of one message.
// `words` holds the words as they were written, to complete a prefix and to correct a misspelling.
// `common` repeats the commonest terms' lists of documents in a form that is quicker to read.
const SCHEMA = `
  CREATE TABLE state (json TEXT NOT NULL);
  CREATE TABLE sessions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    root TEXT NOT NULL,
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    startedAt REAL,
    lastActiveAt REAL,
    version TEXT NOT NULL,
    status TEXT NOT NULL,
    revision INTEGER NOT NULL
  );
  CREATE INDEX sessions_by_status ON sessions (status, lastActiveAt);
  CREATE INDEX sessions_by_revision ON sessions (revision);
  CREATE TABLE documents (session INTEGER PRIMARY KEY, packed BLOB NOT NULL);
  CREATE TABLE words (word TEXT PRIMARY KEY, stem TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE common (term TEXT PRIMARY KEY, count INTEGER NOT NULL, last INTEGER NOT NULL, gaps BLOB NOT NULL);
  CREATE VIRTUAL TABLE terms USING fts5 (body, content = '', contentless_delete = 1, tokenize = 'ascii');
  INSERT INTO terms (terms, rank) VALUES ('hashsize', 16777216);
`;

export interface IndexState {
  /** New whenever a reader must forget all that it has loaded. */
  epoch: string;
  /** Rises with each write. */
  revision: number;
  nextDocument: number;
  profilePath: string;
  toolOutput: boolean;
  identity?: string;
  /** The source's stamp when its sessions were last listed. */
  stamp?: string;
  mark?: StoreMark;
  gathered?: Gathered;
  /** The source's stamp when the last whole sweep began, and the time at which it ended. */
  sweptStamp?: string;
  sweptAt?: number;
  sweep?: { stamp: string; below: number };
  /** `nextDocument` when the common terms were last packed, and how far a packing under way has got. */
  packedAt?: number;
  packingAfter?: string;
  /** Set from a deletion until its words have left the file: the last row of `words` that has been checked. */
  purgingAfter?: string;
}

/** How far the archive has followed state.db. Without it, everything is compared again. */
export interface Gathered {
  /** The setting and the file for which `mark` holds. */
  basis: string;
  mark?: StoreMark;
  listedAt: number;
  /** How many sessions are still to be copied. */
  due: number;
}

/** Anything wrong with the index file's content. The cure is always to build it again. */
export class IndexDamage extends Error {}

export function isIndexDamage(error: unknown): boolean {
  return (
    error instanceof IndexDamage || /^SQLITE_(CORRUPT|NOTADB|ERROR|CONSTRAINT|IOERR_SHORT)/.test(errnoOf(error) ?? '')
  );
}

function indexFolder(dataDirectory: string): string {
  return path.join(dataDirectory, 'search');
}

export function indexFile(dataDirectory: string, profilePath: string, store: string): string {
  return path.join(indexFolder(dataDirectory), `${store}-${sha256(profilePath).slice(0, 16)}.db`);
}

export function listIndexFiles(dataDirectory: string): string[] {
  const folder = indexFolder(dataDirectory);
  return listNames(folder)
    .filter((name) => name.endsWith('.db'))
    .map((name) => path.join(folder, name));
}

export function indexBytes(file: string): number {
  return SUFFIXES.reduce((sum, suffix) => sum + (statOf(file + suffix)?.size ?? 0), 0);
}

/** One writer at a time, among all processes. Readers need no lock. */
export function withIndexLock<T>(dataDirectory: string, work: () => T | Promise<T>): Promise<T> {
  refuseNewerData(dataDirectory);
  ensureDirectory(dataDirectory);
  ensureDirectory(indexFolder(dataDirectory));
  return withLock(path.join(dataDirectory, 'search.lock'), work, LOCK_TIMEOUT_MS);
}

/** Needs the lock. */
export function removeIndex(file: string): void {
  for (const suffix of SUFFIXES) withFileErrors(file, () => fs.rmSync(file + suffix, { force: true }));
}

export interface OpenIndex extends Disposable {
  database: Sqlite.Database;
  state: IndexState;
}

/** Needs the lock, and begins a transaction. A new index is made under another name, so that no reader meets it half made. */
export function openIndexForWriting(file: string, owner: Pick<IndexState, 'profilePath' | 'toolOutput'>): OpenIndex {
  if (!fs.existsSync(file)) {
    const draft = `${file}.new`;
    [file, draft].forEach(removeIndex);
    withFileErrors(draft, () => fs.closeSync(fs.openSync(draft, 'wx', 0o600)));
    const fresh = new Sqlite(draft);
    try {
      const state: IndexState = { ...owner, epoch: randomUUID(), revision: 0, nextDocument: 1 };
      fresh.exec(`PRAGMA auto_vacuum = INCREMENTAL; BEGIN; ${SCHEMA} PRAGMA user_version = ${FORMAT};`);
      fresh.prepare('INSERT INTO state VALUES (?)').run(JSON.stringify(state));
      fresh.exec('COMMIT; PRAGMA journal_mode = WAL');
    } finally {
      fresh.close();
    }
    withFileErrors(file, () => rename(draft, file));
  }
  const pragmas = 'PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 4194304';
  return begin(new Sqlite(file, { fileMustExist: true }), `${pragmas}; BEGIN IMMEDIATE`);
}

/** One consistent state of the index, for `using`. Undefined when there is no index yet. */
export function openIndex(file: string): OpenIndex | undefined {
  if (!fs.existsSync(file)) return undefined;
  try {
    return begin(new Sqlite(file, { readonly: true, fileMustExist: true }), 'BEGIN');
  } catch (error) {
    // Another process has just removed it, to build it again.
    if (!fs.existsSync(file)) return undefined;
    throw error;
  }
}

export function readIndex<T>(file: string, read: (database: Sqlite.Database, state: IndexState) => T): T | undefined {
  using index = openIndex(file);
  return index && read(index.database, index.state);
}

function begin(database: Sqlite.Database, sql: string): OpenIndex {
  try {
    database.exec(sql);
    if (database.pragma('user_version', { simple: true }) !== FORMAT) throw new IndexDamage('It has another format.');
    const json = database.prepare<[], string>('SELECT json FROM state WHERE json_valid(json)').pluck().get();
    if (json === undefined) throw new IndexDamage('Its state is missing.');
    return { database, state: JSON.parse(json) as IndexState, [Symbol.dispose]: () => void database.close() };
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Whether there is work left that no search waits for: looking for edits, purging what was deleted, or archiving. */
export function isSweepDue({ sweptStamp, purgingAfter, gathered }: IndexState, stamp: string | undefined): boolean {
  return sweptStamp !== stamp || purgingAfter !== undefined || Boolean(gathered?.due);
}

export function countSessions(database: Sqlite.Database, status?: 'pending' | 'unreadable'): number {
  const sql = `SELECT count(*) FROM sessions ${status ? `WHERE status = '${status}'` : ''}`;
  return database.prepare<[], number>(sql).pluck().get() ?? 0;
}
