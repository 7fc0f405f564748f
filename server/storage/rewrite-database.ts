import Sqlite from 'better-sqlite3';
import { rewriteDeeply, type Rewrite } from '@/server/rules/rewrite-text';

const quote = (name: string) => `"${name.replaceAll('"', '""')}"`;

interface Table {
  name: string;
  columns: string[];
}

/** Whether a rewrite would change any text in one of our copies of a database. */
export function databaseHolds(file: string, rewrite: Rewrite): boolean {
  return withCopy(file, rewrite, (database) =>
    listTables(database).some(
      (table) =>
        database.prepare(`SELECT 1 FROM ${quote(table.name)} WHERE ${differs(table)} LIMIT 1`).get() !== undefined,
    ),
  );
}

/** Rewrites the text in a copy of a database, so that the old text is in no row, search index or free page. */
export function rewriteDatabase(file: string, rewrite: Rewrite): void {
  withCopy(file, rewrite, (database) => {
    // Lets us write to the tables that lie behind a search index.
    database.unsafeMode(true);
    database.pragma('foreign_keys = OFF');
    database.pragma('ignore_check_constraints = ON');
    database.transaction(() => {
      // Hermes's triggers feed indexes whose tokenizer we may lack, so they sit this out.
      const triggers = listSchema(database, 'trigger');
      for (const { name } of triggers) database.exec(`DROP TRIGGER ${quote(name)}`);
      for (const table of listTables(database)) {
        const changes = table.columns.map(
          (column) => `${column} = iif(typeof(${column}) = 'text', rewrite(${column}), ${column})`,
        );
        database.exec(`UPDATE OR REPLACE ${quote(table.name)} SET ${changes.join()} WHERE ${differs(table)}`);
      }
      for (const { name, sql } of listSchema(database, 'table'))
        if (/\busing\s+fts5\b/i.test(sql)) rebuildIndex(database, name);
      for (const { sql } of triggers) database.exec(sql);
    })();
    database.exec('VACUUM');
  });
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

function differs({ columns }: Table): string {
  return columns.map((column) => `(typeof(${column}) = 'text' AND changes_text(${column}))`).join(' OR ');
}

function listSchema(database: Sqlite.Database, type: string): { name: string; sql: string }[] {
  const query = "SELECT name, sql FROM sqlite_master WHERE type = ? AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\'";
  return database.prepare<[string], { name: string; sql: string }>(query).all(type);
}

function listTables(database: Sqlite.Database): Table[] {
  const columnsOf = database.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck();
  return listSchema(database, 'table')
    .filter(({ sql }) => !/^create\s+virtual/i.test(sql))
    .map(({ name }) => ({ name, columns: columnsOf.all(name).map(quote) }));
}

function withCopy<T>(file: string, rewrite: Rewrite, work: (database: Sqlite.Database) => T): T {
  const database = new Sqlite(file, { fileMustExist: true });
  try {
    database.function('rewrite', (text) => rewriteDeeply(String(text), rewrite));
    database.function('changes_text', (text) => Number(rewriteDeeply(String(text), rewrite) !== String(text)));
    return work(database);
  } finally {
    database.close();
  }
}
