import fs from 'node:fs';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { addMemory } from '@/server/services/providers/add-memory';
import { deleteMemory, listMemories, reindexProvider, searchProvider } from '@/server/services/providers/memories';
import { checkProvider } from '@/server/services/providers/provider-status';
import { recall } from '@/server/services/providers/recall';
import { profile, setUp } from './setups';

const FILE = 'memory_store.db';
const FACTS = [
  '我家的猫叫汤圆，今年三岁。',
  '服务用Podman运行，端口是8080。',
  'The category list is kept in the wiki.',
  'The cat sleeps on the PostgreSQL manual.',
  'Discount is 50% for members.',
];

/** A store with these facts, and a second connection to it, as Hermes would hold. */
async function withFacts(facts = FACTS) {
  const home = await setUp('holographic');
  await home.seed(facts);
  const hermes = new Database(home.at(FILE));
  onTestFinished(() => void hermes.close());
  const find = async (query) => (await searchProvider(home.ctx, { profile, query })).items.map(({ text }) => text);
  return { ...home, hermes, find };
}

test.each([
  ['猫', 0],
  ['汤圆', 0],
  ['我家的猫叫什么名字？', 0],
  ['podman', 1],
  ['which port is 8080', 1],
  ['where does the cat sleep?', 3],
  ['postgres', 3],
  ['%', 4],
])('"%s" finds just the right fact', async (query, index) => {
  expect(await (await withFacts()).find(query)).toEqual([FACTS[index]]);
});

test('no query is taken as syntax', async () => {
  const { find } = await withFacts();
  const pieces = fc.constantFrom('"', "'", '*', '(', ')', ' OR ', 'NEAR', '-', ':', '^', '\\', '_', '\0', '猫', 'cat');
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { minLength: 1 }), async (parts) => {
      expect(FACTS).toEqual(expect.arrayContaining(await find(parts.join(''))));
    }),
  );
});

test('recall gives the best five that are trusted enough', async () => {
  const { ctx, hermes } = await withFacts(Array.from({ length: 7 }, (_, index) => `Tide table ${index}`));
  hermes.exec('UPDATE facts SET trust_score = CASE fact_id WHEN 1 THEN 0.29 WHEN 2 THEN 0.9 ELSE 0.3 END');
  const lines = (await recall(ctx, { profile, query: 'tide' })).text.split('\n');
  expect(lines.slice(0, 2)).toEqual(['## Holographic Memory', '- [0.9] Tide table 1']);
  expect([lines.length, lines.join().includes('table 0')]).toEqual([6, false]);
});

test('a new file is private, and its index and entity links follow adds and deletes', async () => {
  const { ctx, hermes, at } = await withFacts();
  hermes.exec(`INSERT INTO entities (name) VALUES ('shared'), ('wiki');
    INSERT INTO fact_entities VALUES (3, 1), (4, 1), (3, 2)`);
  const indexed = (word) => hermes.prepare('SELECT rowid FROM facts_fts WHERE facts_fts MATCH ?').pluck().all(word);
  expect(indexed('wiki')).toEqual([3]);
  await deleteMemory(ctx, { profile, id: '3' });
  expect([indexed('wiki'), hermes.prepare('SELECT fact_id FROM fact_entities').pluck().all()]).toEqual([[], [4]]);
  expect(hermes.prepare('SELECT name FROM entities').pluck().all()).toEqual(['shared']);
  expect(fs.statSync(at(FILE)).mode & 0o777).toBe(0o600);
});

test("a later plugin's compact vectors count in the bank, and names that it deleted do not come back", async () => {
  const { ctx, hermes } = await withFacts(['Tide table']);
  const compact = Buffer.concat([Buffer.from('HRR1'), Buffer.from(new Float32Array(1024).fill(1).buffer)]);
  hermes.prepare('UPDATE facts SET hrr_vector = ?').run(compact);
  hermes.exec("CREATE TABLE entity_tombstones (digest); INSERT INTO entity_tombstones VALUES ('a')");
  const { id } = await addMemory(ctx, { profile, text: 'Ask Ada Lovelace.' });
  expect(hermes.prepare('SELECT name FROM entities').all()).toEqual([]);
  await deleteMemory(ctx, { profile, id });
  const bank = hermes.prepare('SELECT vector, fact_count FROM memory_banks').get();
  expect([bank.fact_count, bank.vector.readDoubleLE(8 * 1023)]).toEqual([1, expect.closeTo(1)]);
});

test('reindexing reaches every fact of a store from before vectors, and changes none', async () => {
  const { ctx, hermes } = await withFacts();
  hermes.exec(`ALTER TABLE facts DROP COLUMN hrr_vector; DROP TABLE memory_banks;
    WITH RECURSIVE numbers (n) AS (SELECT 1 UNION SELECT n + 1 FROM numbers LIMIT 295)
    INSERT INTO facts (content) SELECT 'Tide table ' || n FROM numbers`);
  const before = await listMemories(ctx, { profile, limit: 1000 });
  expect(before.unindexed).toBe(300);
  expect(await reindexProvider(ctx, { profile })).toMatchObject({ indexed: 300 });
  expect(await listMemories(ctx, { profile, limit: 1000 })).toEqual({ ...before, unindexed: 0 });
  expect(hermes.prepare('SELECT sum(fact_count) FROM memory_banks').pluck().get()).toBe(300);
});

test('the longest text allowed is stored, whatever it repeats', async () => {
  const { ctx } = await withFacts(['Tide table']);
  for (const unit of ['Word ', 'a aka ', '"q" ', '.', 'a']) {
    const text = `"${unit.repeat(499_000 / unit.length)}x"`;
    expect(await addMemory(ctx, { profile, text })).toMatchObject({ outcome: 'stored' });
  }
});

test('a write waits for Hermes without blocking this process, and gives up with a clear error', async () => {
  const { ctx, env, hermes, find } = await withFacts();
  hermes.pragma('journal_mode = WAL');
  hermes.exec('BEGIN IMMEDIATE');
  const waiting = addMemory(ctx, { profile, text: 'Waited.' });
  expect(await find('汤圆')).toHaveLength(1);
  setTimeout(() => hermes.exec('COMMIT'), 100);
  expect(await waiting).toMatchObject({ outcome: 'stored' });

  hermes.exec('BEGIN IMMEDIATE');
  env.MEMDESK_PROVIDER_TIMEOUT = '0.1';
  await expect(addMemory(ctx, { profile, text: 'Gave up.' })).rejects.toMatchObject({ code: 'provider_busy' });
});

test("a newer plugin's file is only read", async () => {
  const { ctx, hermes, find } = await withFacts();
  hermes.exec("CREATE TABLE meta (key, value); INSERT INTO meta VALUES ('history_schema', '2')");
  await deleteMemory(ctx, { profile, id: '5' });
  hermes.exec("UPDATE meta SET value = '3'");
  await expect(deleteMemory(ctx, { profile, id: '1' })).rejects.toMatchObject({ code: 'provider_read_only' });
  expect(await find('汤圆')).toHaveLength(1);
});

test('a damaged file, or some other database, is neither shown as empty nor written to', async () => {
  const other = new Database(':memory:').exec('CREATE TABLE messages (id)').serialize();
  for (const bytes of [Buffer.from('not a database, though it is long enough to have a header'), other]) {
    const { ctx, at } = await setUp('holographic', { [FILE]: bytes });
    const unreadable = { code: 'provider_file_unreadable' };
    expect(await checkProvider(ctx, { profile })).toMatchObject({ reachable: false, problem: unreadable });
    await expect(listMemories(ctx, { profile, limit: 5 })).rejects.toMatchObject(unreadable);
    await expect(addMemory(ctx, { profile, text: 'x' })).rejects.toMatchObject(unreadable);
    expect(fs.readFileSync(at(FILE))).toEqual(bytes);
  }
});

test('storing a fact that had lost its trust makes recall find it again', async () => {
  const { ctx, hermes } = await withFacts(['Tide table']);
  hermes.exec('UPDATE facts SET trust_score = 0.1');
  await addMemory(ctx, { profile, text: 'Tide table', target: 'memory' });
  expect((await recall(ctx, { profile, query: 'tide' })).text).toContain('[0.5] Tide table');
});
