import { randomUUID } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type Sqlite from 'better-sqlite3';
import { remembering } from '@/server/rules/remembering';
import { isSpellable } from '@/server/rules/sessions/search/spelling';
import { analyze, stem } from '@/server/rules/sessions/search/terms';
import { redact, type Erasure } from '../erasures';
import {
  DOCUMENT_ROLES,
  MEMORY_CALL_TERM,
  packDocuments,
  unpackDocuments,
  type DocumentRole,
  type IndexedDocument,
} from './documents';
import type { IndexState } from './files';
import type { IndexedConversation } from './view';

/** What the index knows of a session, besides its text. */
interface ListedSession extends Pick<IndexedConversation, 'id' | 'kind' | 'source' | 'startedAt' | 'lastActiveAt'> {
  /** The session that began its conversation. */
  root: string;
  /** When this changes, the session is read again. */
  version: string;
}

export interface SessionKey {
  number: number;
  id: string;
}

export interface NewDocument {
  messageId: number;
  role: DocumentRole;
  text: string;
  time: number | null;
}

const FIELDS = ['root', 'kind', 'source', 'startedAt', 'lastActiveAt', 'version'] as const;
const MAX_CACHED_STEMS = 100_000;

/** One transaction on an index. The caller holds the lock, and closes the database. */
export class IndexWriter {
  /** Whether a search could now give another answer. */
  changed = false;
  private readonly stems = new Map<string, string>();
  private readonly sql = remembering((text) => this.database.prepare(text));

  constructor(
    private readonly database: Sqlite.Database,
    readonly state: IndexState,
    private readonly erasures: readonly Erasure[],
  ) {
    state.revision++;
  }

  commit(): void {
    this.sql('UPDATE state SET json = ?').run(JSON.stringify(this.state));
    this.database.exec('COMMIT');
    if (this.pending(1).length === 0) this.database.exec('PRAGMA incremental_vacuum');
  }

  listed(ids?: readonly string[]): (ListedSession & SessionKey)[] {
    const rows = ids
      ? this.sql('SELECT * FROM sessions WHERE id IN (SELECT value FROM json_each(?))').all(JSON.stringify(ids))
      : this.sql('SELECT * FROM sessions').all();
    return rows as (ListedSession & SessionKey)[];
  }

  /** Those that are new or changed become pending. If the list is whole, all others are removed. */
  list(sessions: readonly ListedSession[], isWhole: boolean): void {
    const rows = this.listed(isWhole ? undefined : sessions.map(({ id }) => id));
    const unseen = new Map(rows.map((row) => [row.id, row]));
    const upsert = this.sql(`
      INSERT INTO sessions (id, ${FIELDS.join()}, status, revision)
      VALUES (@id, ${FIELDS.map((field) => `@${field}`).join()}, 'pending', @revision)
      ON CONFLICT (id) DO UPDATE SET ${FIELDS.map((field) => `${field} = @${field}`).join()},
        revision = @revision, status = iif(version = @version, status, 'pending')`);
    for (const session of sessions) {
      const known = unseen.get(session.id);
      unseen.delete(session.id);
      if (known && FIELDS.every((field) => known[field] === session[field])) continue;
      upsert.run({ ...session, revision: this.state.revision });
      this.changed = true;
    }
    for (const gone of unseen.values()) {
      this.write(gone, []);
      this.sql('DELETE FROM documents WHERE session = ?').run(gone.number);
      this.sql('DELETE FROM sessions WHERE number = ?').run(gone.number);
      this.state.epoch = randomUUID();
      this.changed = true;
    }
  }

  markPending(ids: readonly string[]): void {
    for (const id of ids) this.sql("UPDATE sessions SET status = 'pending' WHERE id = ?").run(id);
  }

  markUnreadable({ number }: SessionKey): void {
    this.sql("UPDATE sessions SET status = 'unreadable' WHERE number = ?").run(number);
  }

  /** Newest first. */
  pending(limit: number): SessionKey[] {
    const sql = "SELECT number, id FROM sessions WHERE status = 'pending' ORDER BY lastActiveAt DESC LIMIT ?";
    return this.sql(sql).all(limit) as SessionKey[];
  }

  /** The next sessions of a sweep, which also goes from new to old. */
  below(number: number, limit: number): SessionKey[] {
    const sql = 'SELECT number, id FROM sessions WHERE number < ? ORDER BY number DESC LIMIT ?';
    return this.sql(sql).all(number, limit) as SessionKey[];
  }

  /** Makes a session's documents these. A text that is already indexed keeps its terms, even under a new message id. */
  write({ number }: SessionKey, wanted: readonly NewDocument[]): void {
    const before = this.sql('SELECT packed FROM documents WHERE session = ?').pluck().get(number) as Buffer | undefined;
    const spare = new Map<string, IndexedDocument[]>();
    for (const document of unpackDocuments(before).reverse()) {
      const key = `${document.role}:${document.checksum}`;
      if (!spare.has(key)) spare.set(key, []);
      spare.get(key)?.push(document);
    }
    const documents = wanted.map((document): IndexedDocument => {
      const role = DOCUMENT_ROLES.indexOf(document.role);
      const checksum = crc32(document.text);
      const { id, length } = spare.get(`${role}:${checksum}`)?.pop() ?? this.addTerms(document);
      return { id, length, role, checksum, messageId: document.messageId, time: Math.floor(document.time ?? 0) };
    });
    for (const { id } of [...spare.values()].flat()) {
      this.sql('DELETE FROM terms WHERE rowid = ?').run(id);
      this.state.purgingAfter = '';
    }

    this.sql("UPDATE sessions SET status = 'done' WHERE number = ? AND status <> 'done'").run(number);
    const packed = packDocuments(documents);
    if (before?.equals(packed)) return;
    this.sql('REPLACE INTO documents VALUES (?, ?)').run(number, packed);
    this.sql('UPDATE sessions SET revision = ? WHERE number = ?').run(this.state.revision, number);
    this.changed = true;
  }

  private addTerms({ role, text }: NewDocument): Pick<IndexedDocument, 'id' | 'length'> {
    const { sequence, pairs } = analyze(redact(text, this.erasures), this.stemOf);
    const id = this.state.nextDocument++;
    const body = `${sequence.join(' ')} ${pairs.join(' ')} ${role === 'memory' ? MEMORY_CALL_TERM : ''}`;
    this.sql('INSERT INTO terms (rowid, body) VALUES (?, ?)').run(id, body);
    return { id, length: sequence.length };
  }

  private readonly stemOf = (word: string): string => {
    const cached = this.stems.get(word);
    if (cached !== undefined) return cached;
    if (this.stems.size >= MAX_CACHED_STEMS) this.stems.clear();
    const stemmed = stem(word);
    this.stems.set(word, stemmed);
    if (isSpellable(word) || (stemmed !== word && word.length < 40))
      this.sql('INSERT OR IGNORE INTO words VALUES (?, ?)').run(word, stemmed);
    return stemmed;
  };
}
