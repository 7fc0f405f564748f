import fs from 'node:fs';
import Sqlite from 'better-sqlite3';
import { CJK_RANGES } from '@/server/rules/text';

// A model of the way Hermes's newest release indexes and routes a query, on the same SQLite as ours. It is not Hermes.

const CJK = new RegExp(`[${CJK_RANGES}]`, 'gu');
const TOKENIZERS = { messages_fts: 'unicode61', messages_fts_trigram: 'trigram' };
const FILTER = `(m.active = 1 OR m.compacted = 1) AND m.role IN ('user', 'assistant')
  AND s.source NOT IN ('subagent', 'tool', 'kanban')`;
const FETCHED = 300;

/** Copies a state.db and gives the copy Hermes's word index and trigram index. */
export function buildBaseline(stateDb: string, file: string): void {
  fs.copyFileSync(stateDb, file);
  const database = new Sqlite(file);
  database.exec('PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF');
  for (const [table, tokenizer] of Object.entries(TOKENIZERS)) {
    database.exec(`
      CREATE VIRTUAL TABLE ${table} USING fts5 (
        content, tool_name, tool_calls, content = 'messages', content_rowid = 'id', tokenize = '${tokenizer}'
      );
      INSERT INTO ${table} (${table}) VALUES ('rebuild');`);
  }
  database.close();
}

export class HermesBaseline {
  private readonly database: Sqlite.Database;

  constructor(file: string) {
    this.database = new Sqlite(file, { readonly: true });
  }

  /** The pages in use by the two indexes. */
  indexBytes(): number {
    const sql = "SELECT sum(pgsize) FROM dbstat WHERE aggregate = TRUE AND name LIKE 'messages_fts%'";
    return this.database.prepare<[], number>(sql).pluck().get() ?? 0;
  }

  /** Session ids, best first. */
  search(query: string): string[] {
    const terms = (query.match(/"[^"]+"|[^\s"]+/g) ?? []).flatMap((part) =>
      part.startsWith('"') ? [part.slice(1, -1)] : part.split(/[+{}():^@/#&|~[\]<>,;!?$=\\'%]/).filter(Boolean),
    );
    const cjkCounts = terms.map((term) => term.match(CJK)?.length ?? 0).filter((count) => count > 0);
    if (cjkCounts.some((count) => count < 3)) return this.scan(terms);
    if (cjkCounts.length > 0) return this.match('messages_fts_trigram', terms, 'AND');
    let found = this.match('messages_fts', terms, 'AND');
    if (found.length === 0 && terms.every((term) => term.length >= 3)) {
      found = this.match('messages_fts_trigram', terms, 'AND');
    }
    return found.length > 0 ? found : this.match('messages_fts', terms, 'OR');
  }

  close(): void {
    this.database.close();
  }

  private match(table: keyof typeof TOKENIZERS, terms: string[], operator: string): string[] {
    const sql = `SELECT m.session_id, snippet(${table}, 0, '>>>', '<<<', '...', 40), m.content
      FROM ${table} JOIN messages m ON m.id = ${table}.rowid JOIN sessions s ON s.id = m.session_id
      WHERE ${table} MATCH ? AND ${FILTER} ORDER BY rank LIMIT ${FETCHED}`;
    return this.sessions(sql, [terms.map((term) => `"${term}"`).join(` ${operator} `)]);
  }

  private scan(terms: string[]): string[] {
    const holds = terms.map(() => '(m.content LIKE ? OR m.tool_name LIKE ? OR m.tool_calls LIKE ?)').join(' OR ');
    const sql = `SELECT m.session_id, m.content FROM messages m JOIN sessions s ON s.id = m.session_id
      WHERE (${holds}) AND ${FILTER} ORDER BY m.timestamp DESC LIMIT ${FETCHED}`;
    return this.sessions(
      sql,
      terms.flatMap((term) => Array<string>(3).fill(`%${term}%`)),
    );
  }

  private sessions(sql: string, parameters: string[]): string[] {
    const rows = this.database.prepare<string[], { session_id: string }>(sql).all(...parameters);
    return [...new Set(rows.map((row) => row.session_id))];
  }
}
