// `npm run migration -- NAME` writes the SQL that takes a database from the existing migrations to the schema.
// With --check, it fails if there would be any. Uses Prisma's WebAssembly engine, so nothing is downloaded.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import Database from 'better-sqlite3';

const [name = ''] = process.argv.slice(2);
if (!/^(--check|[a-z][a-z0-9_]*)$/.test(name)) {
  console.error('Usage: npm run migration -- lower_case_name | --check');
  process.exit(2);
}

function replayMigrations(file) {
  const database = new Database(file);
  for (const migration of fs.readdirSync('prisma/migrations').sort()) {
    database.exec(fs.readFileSync(`prisma/migrations/${migration}/migration.sql`, 'utf8'));
  }
  database.close();
}

async function diffAgainstSchema(file) {
  const wasm = fs.readFileSync(new URL('schema_engine_bg.wasm', import.meta.resolve('@prisma/schema-engine-wasm')));
  const { instance } = await WebAssembly.instantiate(wasm, { './schema_engine_bg.js': bindings });
  bindings.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
  const files = fs
    .readdirSync('prisma/schema')
    .map((schema) => ({ path: schema, content: fs.readFileSync(`prisma/schema/${schema}`, 'utf8') }));
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaBetterSqlite3({ url: `file:${file}` }));
  const datamodels = files.map((schema) => [schema.path, schema.content]);
  const engine = await bindings.SchemaEngine.new({ datamodels }, () => {}, adapter);
  const { exitCode, stdout } = await engine.diff({
    from: { tag: 'schemaDatasource', files, configDir: 'prisma' },
    to: { tag: 'schemaDatamodel', files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 2 ? stdout : undefined;
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'memdesk-migration-'));
replayMigrations(path.join(scratch, 'replayed.db'));
const sql = await diffAgainstSchema(path.join(scratch, 'replayed.db'));
fs.rmSync(scratch, { recursive: true });

if (sql === undefined) {
  console.log('The migrations match the schema.');
} else if (name === '--check') {
  console.error(`The schema has changes with no migration. Run "npm run migration -- NAME".\n${sql}`);
  process.exitCode = 1;
} else {
  const directory = `prisma/migrations/${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`;
  fs.mkdirSync(directory);
  fs.writeFileSync(`${directory}/migration.sql`, sql);
  console.log(`Wrote ${directory}/migration.sql`);
}
