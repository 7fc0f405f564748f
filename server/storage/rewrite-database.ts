import Sqlite from 'better-sqlite3';
import { holdsAnywhere, isWrittenName, rewriteDeeply, rewriteFields, type Rewrite } from '@/server/rules/rewrite-text';

// Columns go by their names, so that a table of a later Hermes is covered, and an unknown column is left alone.

const quote = (name: string) => `"${name.replaceAll('"', '""')}"`;
const RECORD_COLUMN = /(^|_)(json|data|payload|metadata|details|items|tool_calls)$/;
const REWRITERS = { prose: rewriteDeeply, record: rewriteFields, structure: (text: string) => text };

interface Column {
  table: string;
  name: string;
  holds: keyof typeof REWRITERS;
}

export interface Survey {
  /** The columns that a rewrite would change. */
  changed: Column[];
  /** Those in which it would leave the text, as a part of the structure. */
  left: Column[];
}

/** Reads through one of our copies of a database. `onText` is told the length of each text. */
export function surveyDatabase(file: string, rewrite: Rewrite, onText?: (length: number) => void): Survey {
  const [changed, left] = [new Set<Column>(), new Set<Column>()];
  withCopy(file, (database) => {
    for (const [table, columns] of listColumns(database)) {
      const texts = columns.map(({ name }) => `iif(typeof(${quote(name)}) = 'text', ${quote(name)}, NULL)`);
      const rows = database.prepare<[], (string | null)[]>(`SELECT ${texts.join()} FROM ${quote(table)}`).raw();
      for (const row of rows.iterate()) {
        columns.forEach((column, place) => {
          const text = row[place];
          if (!text) return;
          onText?.(text.length);
          if (!holdsAnywhere(text, rewrite)) return;
          const rewritten = REWRITERS[column.holds](text, rewrite);
          if (rewritten !== text) changed.add(column);
          if (holdsAnywhere(rewritten, rewrite)) left.add(column);
        });
      }
    }
  });
  return { changed: [...changed], left: [...left] };
}

/** Rewrites columns in a copy of a database, so that the old text is in no search index or free page either. */
export function rewriteDatabase(file: string, columns: readonly Column[], rewrite: Rewrite): void {
  withCopy(file, (database) => {
    // Lets us write to the tables that lie behind a search index.
    database.unsafeMode(true);
    database.pragma('foreign_keys = OFF');
    database.pragma('ignore_check_constraints = ON');
    database.transaction(() => {
      // Hermes's triggers feed indexes whose tokenizer we may lack, so they sit this out.
      const triggers = listSchema(database, 'trigger');
      for (const { name } of triggers) database.exec(`DROP TRIGGER ${quote(name)}`);
      for (const column of columns) rewriteColumn(database, column, rewrite);
      for (const name of listIndexes(database)) rebuildIndex(database, name);
      for (const { sql } of triggers) database.exec(sql);
    })();
    database.exec('VACUUM');
  });
}

function rewriteColumn(database: Sqlite.Database, { table, name, holds }: Column, rewrite: Rewrite): void {
  const column = quote(name);
  const rewritten = (text: unknown) => REWRITERS[holds](String(text), rewrite);
  let repeats = 0;
  database.function('changes_text', (text) => Number(typeof text === 'string' && rewritten(text) !== text));
  database.function('rewritten', rewritten);
  database.function('numbered', (text) => `${rewritten(text)} (${++repeats + 1})`);
  const update = (to: string) => `${quote(table)} SET ${column} = ${to}(${column}) WHERE changes_text(${column})`;
  database.exec(`UPDATE OR IGNORE ${update('rewritten')}`);
  // Titles and facts must be unique, and two that now read the same are both kept.
  database.exec(`UPDATE ${update('numbered')}`);
}

function rebuildIndex(database: Sqlite.Database, name: string): void {
  try {
    database.exec(`INSERT INTO ${quote(name)}(${quote(name)}) VALUES ('rebuild')`);
  } catch {
    // Without its tokenizer an index can only be emptied. Rows 1 and 10 are FTS5's totals and its list of segments.
    const data = quote(`${name}_data`);
    database.exec(`DELETE FROM ${data}; INSERT OR REPLACE INTO ${data} VALUES (1, x''), (10, x'00000000000000')`);
    database.exec(`DELETE FROM ${quote(`${name}_idx`)}`);
  }
}

function listSchema(database: Sqlite.Database, type: string): { name: string; sql: string }[] {
  const query = "SELECT name, sql FROM sqlite_master WHERE type = ? AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\'";
  return database.prepare<[string], { name: string; sql: string }>(query).all(type);
}

function listIndexes(database: Sqlite.Database): string[] {
  return listSchema(database, 'table').flatMap(({ name, sql }) => (/\busing\s+fts5\b/i.test(sql) ? name : []));
}

function listColumns(database: Sqlite.Database): [table: string, columns: Column[]][] {
  const namesIn = database.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck();
  const indexes = listIndexes(database);
  const isBehindIndex = (table: string, parts: string[]) =>
    indexes.some((index) => parts.some((part) => table === `${index}_${part}`));
  const holds = (table: string, name: string): Column['holds'] => {
    // Holographic's entities are words out of its facts.
    if (isBehindIndex(table, ['content']) || isWrittenName(name) || `${table}.${name}` === 'entities.name')
      return 'prose';
    return RECORD_COLUMN.test(name) ? 'record' : 'structure';
  };
  return listSchema(database, 'table')
    .filter(({ name, sql }) => !/^create\s+virtual/i.test(sql) && !isBehindIndex(name, ['data', 'idx', 'docsize']))
    .map(({ name: table }) => [table, namesIn.all(table).map((name) => ({ table, name, holds: holds(table, name) }))]);
}

function withCopy(file: string, work: (database: Sqlite.Database) => void): void {
  const database = new Sqlite(file, { fileMustExist: true });
  try {
    work(database);
  } finally {
    database.close();
  }
}
