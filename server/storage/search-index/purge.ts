import type Sqlite from 'better-sqlite3';
import { IndexDamage, type IndexState } from './files';

// FTS5 only marks a document as deleted, and keeps its terms until their segment is next merged.

/** Up to this size, rewriting the whole index takes a fraction of a second. */
const MAX_DOCUMENTS_AT_ONCE = 50_000;
const PAGES_PER_STEP = 100;
const WORDS_PER_STEP = 200;
/** FTS5 stores its marks of deletion in the rows from this id on. */
const FIRST_TOMBSTONE_ROW = 2n ** 53n;

/**
 * Takes the words of deleted documents out of the file's bytes. A large index is done in steps until the deadline,
 * and `state` notes where they stopped.
 */
export function purgeDeleted(database: Sqlite.Database, state: IndexState, deadline: number): void {
  const hasTime = () => state.nextDocument <= MAX_DOCUMENTS_AT_ONCE || performance.now() < deadline;
  while (state.purgingAfter !== undefined && hasTime()) {
    if (hasTombstones(database)) mergeSegments(database);
    else state.purgingAfter = dropUnusedWords(database, state.purgingAfter);
  }
}

function hasTombstones(database: Sqlite.Database): boolean {
  return database.prepare('SELECT 1 FROM terms_data WHERE id >= ?').get(FIRST_TOMBSTONE_ROW) !== undefined;
}

/** A positive count goes on with a merge under way. A negative one begins a merge of all segments. */
function mergeSegments(database: Sqlite.Database): void {
  const changes = database.prepare<[], number>('SELECT total_changes()').pluck();
  const merge = (pages: number) => {
    const before = changes.get() ?? 0;
    database.exec(`INSERT INTO terms (terms, rank) VALUES ('merge', ${pages})`);
    return (changes.get() ?? 0) - before > 1;
  };
  if (!merge(PAGES_PER_STEP) && !merge(-PAGES_PER_STEP)) throw new IndexDamage('Its deleted terms cannot be merged.');
}

/** Checks the next few words, and returns the last of them. Undefined after the end. */
function dropUnusedWords(database: Sqlite.Database, after: string): string | undefined {
  const isUnused = (column: string) => `NOT EXISTS (SELECT 1 FROM terms WHERE terms MATCH '"' || ${column} || '"')`;
  const sql = `SELECT max(word) FROM (SELECT word FROM words WHERE word > ? ORDER BY word LIMIT ${WORDS_PER_STEP})`;
  const last = database.prepare<[string], string | null>(sql).pluck().get(after);
  if (last) database.prepare(`DELETE FROM words WHERE word > ? AND word <= ? AND ${isUnused('stem')}`).run(after, last);
  else database.exec(`DELETE FROM common WHERE ${isUnused('term')}`);
  return last ?? undefined;
}
