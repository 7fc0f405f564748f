import fs from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { turns, writeSampleSessions } from '@/server/services/demo/sample-state-db';
import { restoreRevision } from '@/server/services/memory/history/restore-revision';
import { MEMORY, snapshot, testHome } from '@/test/support/home';
import { databasePath } from './data-directory';
import { migrate } from './migrate';

const MIGRATIONS = fs.readdirSync('prisma/migrations').sort();
const SAMPLES = {
  INTEGER: 1,
  BIGINT: 1,
  BOOLEAN: 1,
  REAL: 1.5,
  DATETIME: '2026-01-02T03:04:05.000+00:00',
  BLOB: Buffer.from('旧'),
};

function withDatabase(file, work) {
  const database = new Sqlite(file);
  try {
    return work(database);
  } finally {
    database.close();
  }
}

/** Puts one row into every table, and gives them back by table. */
function fillEveryTable(database, profilePath) {
  const known = { profilePath, target: 'memory', tempFile: null, actorKind: 'owner' };
  const tables = database
    .prepare("SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB '[A-Z]*'")
    .pluck()
    .all();
  database.pragma('foreign_keys = OFF');
  return tables.map((table) => {
    const row = Object.fromEntries(
      database
        .pragma(`table_info("${table}")`)
        .map(({ name, type }) => [name, name in known ? known[name] : (SAMPLES[type] ?? '旧')]),
    );
    const columns = Object.keys(row);
    database.prepare(`INSERT INTO "${table}" ("${columns.join('","')}") VALUES (@${columns.join(',@')})`).run(row);
    return [table, row];
  });
}

it.each(MIGRATIONS)('opens whole a data folder made at %s', async (last) => {
  const { ctx, root, home, dataDirectory, read } = testHome();
  const released = path.join(root, 'migrations');
  for (const name of MIGRATIONS.filter((migration) => migration <= last)) {
    fs.cpSync(`prisma/migrations/${name}`, path.join(released, name), { recursive: true });
  }
  const file = databasePath(dataDirectory);
  fs.mkdirSync(dataDirectory);
  migrate(file, released);
  const rows = withDatabase(file, (database) => fillEveryTable(database, home));

  await restoreRevision(ctx, { profile: 'default', id: 1 });
  expect(read(MEMORY)).toBe('旧');
  for (const [table, row] of rows) {
    expect(withDatabase(file, (database) => database.prepare(`SELECT * FROM "${table}"`).get())).toMatchObject(row);
  }
});

it.each([
  'memory add b',
  'serve --port 0 --no-open',
  'sessions search tea',
  'sessions index --tool-output',
  'restore-points create',
])('refuses, untouched, a data folder from a newer release: %s', async (command) => {
  const { ctx, cli, at, dataDirectory, read } = testHome({ [MEMORY]: 'a' });
  writeSampleSessions(at('state.db'), [{ id: 'chat', startedAt: 1, messages: turns('tea') }]);
  await ctx.db();
  await ctx.close();
  withDatabase(databasePath(dataDirectory), (database) =>
    database.exec("INSERT INTO _migrations VALUES ('29990101000000_later')"),
  );
  const before = snapshot(dataDirectory);
  const { code, stdout } = await cli([...command.split(' '), '--json']);
  expect([code, stdout]).toEqual([1, expect.stringContaining('"data_too_new"')]);
  expect(snapshot(dataDirectory)).toEqual(before);
  expect(read(MEMORY)).toBe('a');
});
