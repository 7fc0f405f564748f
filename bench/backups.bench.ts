import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { createSandbox, MEMORY, type Sandbox } from '@/test/support/sandbox';
import { ms, report, timeOnce, type Bench } from './harness';

const MEGABYTES = 500;
const FILL = `CREATE TABLE filler (bytes);
  WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s LIMIT ${MEGABYTES * 250})
  INSERT INTO filler SELECT randomblob(4000) FROM s`;

/** Commits at each interval until its input ends, and prints its longest wait in milliseconds. */
const WRITER = `import select, sqlite3, sys, time
db, longest = sqlite3.connect(sys.argv[1], timeout=600, isolation_level=None), 0
db.execute("PRAGMA synchronous = OFF")
while not select.select([sys.stdin], [], [], float(sys.argv[2]))[0]:
    start = time.monotonic()
    db.execute("INSERT INTO filler VALUES (1)")
    longest = max(longest, time.monotonic() - start)
print(longest * 1000)`;

/** Who waits while a large database is copied or erased from. */
export const run: Bench = async () => {
  for (const measure of [measureCopy, measureErase]) {
    const sandbox = createSandbox();
    await measure(sandbox).finally(() => sandbox.remove());
  }
};

async function measureCopy(sandbox: Sandbox): Promise<void> {
  const file = sandbox.at('state.db');
  const database = new Sqlite(file).exec(FILL);
  async function longestWait(seconds: number, work: () => unknown): Promise<number> {
    const writer = spawn('python3', ['-c', WRITER, file, String(seconds)], { stdio: ['pipe', 'pipe', 'inherit'] });
    await once(writer, 'spawn');
    await work();
    writer.stdin.end();
    return Number(await text(writer.stdout));
  }
  async function makePoint(): Promise<void> {
    const { code, stderr } = await sandbox.cli(['restore-points', 'create']);
    if (code !== 0) throw new Error(stderr);
  }
  console.log(`  The longest wait of a writer, during a copy of ${MEGABYTES} MB with a rollback journal:`);
  for (const seconds of [1, 0.02]) {
    const inOneGo = () => database.prepare('VACUUM INTO ?').run(path.join(sandbox.root, `${seconds}.db`));
    report({
      name: `a write every ${seconds} s`,
      ours: ms(await longestWait(seconds, makePoint)),
      baseline: `in one go ${ms(await longestWait(seconds, inOneGo))}`,
    });
  }
  database.close();
}

async function measureErase(sandbox: Sandbox): Promise<void> {
  await sandbox.cli(['memory', 'add', 'The code is zebra.']);
  new Sqlite(path.join(sandbox.dataDirectory, 'memdesk.db')).exec(FILL).close();
  const { api } = await sandbox.serve();
  await api('GET', '/profiles/default/history');
  const ended = new AbortController();
  const erasing = timeOnce(async () => {
    const { status } = await api('POST', '/erase', { text: 'zebra' });
    if (status !== 200) throw new Error(`The erase failed with status ${status}.`);
  }).finally(() => ended.abort());
  let slowest = 0;
  for (let turn = 0; !ended.signal.aborted; turn++) {
    sandbox.write(MEMORY, `Turn ${turn}.`);
    slowest = Math.max(slowest, await timeOnce(() => api('GET', '/health')));
    await sleep(50);
  }
  console.log(`  The slowest /health during an erase from ${MEGABYTES} MB of our own:`);
  const baseline = `the job ${ms(await erasing)}`;
  report({ name: 'while the agent keeps saving', ours: ms(slowest), baseline, target: ms(100), met: slowest <= 100 });
}
