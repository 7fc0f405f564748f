import { spawn } from 'node:child_process';
import { once } from 'node:events';
import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { testHome } from '@/test/support/home';
import { copyDatabase } from './copy-database';

/** Moves a unit from the first page to the last, so that a copy of two different moments does not add up. */
const TRANSFER = 'BEGIN; UPDATE t SET n = n - 1 WHERE rowid = 1; UPDATE t SET n = n + 1 WHERE rowid = 3000; COMMIT';

function largeDatabase(mode) {
  const home = testHome();
  const database = new Sqlite(home.at('state.db'), { timeout: 0 });
  home.onRemove(() => database.close());
  database.exec(`PRAGMA journal_mode = ${mode}; PRAGMA synchronous = OFF; CREATE TABLE t (n, filler);
    WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s LIMIT 3000) INSERT INTO t SELECT 0, randomblob(4000) FROM s`);
  return { ...home, database };
}

function expectWhole(file) {
  const copy = new Sqlite(file);
  const found = [
    copy.pragma('integrity_check', { simple: true }),
    copy.prepare('SELECT count(*), sum(n) FROM t').raw().get(),
  ];
  copy.close();
  expect(found).toEqual(['ok', [3000, 0]]);
}

it.each(['DELETE', 'WAL'])(
  'lets a writer that never waits commit at every step, with journal mode %s',
  async (mode) => {
    const { at, database } = largeDatabase(mode);
    let writes = 0;
    await copyDatabase(at('state.db'), at('copy.db'), () => {
      database.exec(TRANSFER);
      writes++;
    });
    expect(writes).toBeGreaterThan(2);
    expectWhole(at('copy.db'));
  },
);

it('ends with a whole copy beside a writer that never pauses', async () => {
  const { at, onRemove } = largeDatabase('DELETE');
  const script = `import sqlite3, sys, time
db = sqlite3.connect(sys.argv[1], timeout=60)
db.execute("PRAGMA synchronous = OFF")
print(flush=True)
while True: db.executescript(sys.argv[2]); time.sleep(0.001)`;
  const writer = spawn('python3', ['-c', script, at('state.db'), TRANSFER]);
  onRemove(() => writer.kill());
  await once(writer.stdout, 'data');
  await copyDatabase(at('state.db'), at('copy.db'), () => undefined);
  expectWhole(at('copy.db'));
});
