import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { eraseText } from '@/server/services/erase/erase-text';
import { syncSlice } from '@/server/services/sessions/indexing/sync-slice';
import { findScopes } from '@/server/services/sessions/scopes';
import { searchSessions } from '@/server/services/sessions/search-sessions';
import { updateIndex } from '@/server/services/sessions/update-index';
import { listIndexFiles, readIndex, withIndexLock } from '@/server/storage/search-index/files';
import { Postings, termExpression } from '@/server/storage/search-index/postings';
import { snapshot } from '../support/home';
import { addSessions, chat, DAY, memoryCall, runSql, STARTED_AT, stateDbFile } from '../support/state-db';
import { homeWith } from './support';

function countInIndex({ dataDirectory }: { dataDirectory: string }, term: string): number {
  const count = (file: string) =>
    readIndex(file, (database) => new Postings(database).documents(termExpression(term)).length) ?? 0;
  return listIndexFiles(dataDirectory).reduce((sum, file) => sum + count(file), 0);
}

/** Dates the file back, so that its stamp is final. */
function settle(home): void {
  fs.utimesSync(stateDbFile(home), STARTED_AT, STARTED_AT);
}

describe('building', () => {
  test('goes from new to old, says that it is incomplete, and resumes', async () => {
    const home = homeWith(
      [1, 3, 2].map((day) => ({ ...chat(`day${day}`, 'heron'), startedAt: STARTED_AT + day * DAY })),
    );
    const [scope] = findScopes(home.ctx).scopes;
    expect(await syncSlice(home.ctx, scope, { budgetMs: 0, sweepMs: 0 })).toMatchObject({ total: 3, pending: 2 });
    // With the lock held, the worker cannot get any further.
    const partial = await withIndexLock(home.dataDirectory, () => searchSessions(home.ctx, { q: 'heron' }));
    expect(partial).toMatchObject({ results: [{ sessionId: 'day3' }], indexing: true });
    await expect
      .poll(() => searchSessions(home.ctx, { q: 'heron' }))
      .toMatchObject({ results: { length: 3 }, indexing: false });
    expect(countInIndex(home, 'heron')).toBe(3);
  });

  test('a server and two commands can build one index at once', async () => {
    const home = homeWith(Array.from({ length: 300 }, (_, n) => chat(`s${n}`, ...Array(20).fill(`heron ${n}`))));
    const search = () => home.cli(['sessions', 'search', 'heron', '-n', '1000', '--json']);
    const [server, ...runs] = await Promise.all([home.serve(), search(), search()]);
    for (const run of runs) expect(run.json()).toMatchObject({ results: { length: 300 }, indexing: false });
    expect((await server.api('GET', '/search?q=heron&limit=1000')).body.results).toHaveLength(300);
    expect(countInIndex(home, 'heron')).toBe(6000);
  });

  test('a very common word is found in what came before and after its list was packed, and not where it has gone', async () => {
    const home = homeWith(Array.from({ length: 9 }, (_, n) => chat(`s${n}`, ...Array(1000).fill('heron'))));
    expect(await home.found('heron')).toHaveLength(9);
    const packed = readIndex(listIndexFiles(home.dataDirectory)[0], (database) =>
      database.prepare('SELECT term, count FROM common').all(),
    );
    expect(packed).toEqual([{ term: 'heron', count: 9000 }]);
    addSessions(home, [chat('newer', 'heron')]);
    runSql(home, "DELETE FROM messages WHERE session_id = 's0' AND id > 1");
    const counts = (await home.search('heron')).results.map(({ sessionId, hitCount }) => [sessionId, hitCount]);
    expect(Object.fromEntries(counts)).toMatchObject({ s0: 1, s1: 1000, newer: 1 });
  });

  test('changes nothing in the Hermes home, and keeps its own files private', async () => {
    const home = homeWith([chat('a', 'heron')]);
    const before = snapshot(home.home);
    await home.search('heron');
    expect(snapshot(home.home)).toEqual(before);
    expect(fs.statSync(listIndexFiles(home.dataDirectory)[0]).mode & 0o077).toBe(0);
  });
});

describe('following changes', () => {
  test('a server picks up a new message in an ended conversation, and an edit in place, unasked', async () => {
    const home = homeWith([{ ...chat('a', 'heron'), endedAt: STARTED_AT + 60, endReason: 'cli_close' }]);
    await home.serve();
    await expect.poll(() => countInIndex(home, 'heron')).toBe(1);
    addSessions(home, [chat('a', 'otter')]);
    await expect.poll(() => countInIndex(home, 'otter')).toBe(1);
    runSql(home, "UPDATE messages SET content = 'stork' WHERE content = 'heron'");
    await expect.poll(() => [countInIndex(home, 'stork'), countInIndex(home, 'heron')]).toEqual([1, 0]);
  });

  test.runIf(process.platform === 'linux')('an idle server holds neither state.db nor the index open', async () => {
    const home = homeWith([chat('a', 'heron')]);
    runSql(home, 'PRAGMA journal_mode = WAL');
    settle(home);
    const { pid, api } = await home.serve();
    await expect.poll(async () => (await api('GET', '/search?q=heron')).body.results).toHaveLength(1);
    const revision = () => readIndex(listIndexFiles(home.dataDirectory)[0], (_database, state) => state.revision);
    const held = () =>
      fs.readdirSync(`/proc/${pid}/fd`).filter((fd) => {
        try {
          return /state\.db|\/search\//.test(fs.readlinkSync(`/proc/${pid}/fd/${fd}`));
        } catch {
          return false;
        }
      });
    // Each time that it opens state.db it also writes a revision, so a steady one shows that it has stopped looking.
    const watchForASecond = async () => {
      const before = revision();
      await sleep(1000);
      return { slices: revision() - before, held: held() };
    };
    await expect.poll(watchForASecond).toEqual({ slices: 0, held: [] });
  });

  test.each([
    ['rewound', 'UPDATE messages SET active = 0 WHERE id = 1'],
    ['deleted', 'DELETE FROM messages WHERE id = 1'],
    ['edited', "UPDATE messages SET content = 'stork' WHERE id = 1"],
    ['pruned with its session', "DELETE FROM messages WHERE session_id = 'a'; DELETE FROM sessions WHERE id = 'a'"],
  ])('text that was %s is never shown, even before the index knows, and then leaves it', async (_name, sql) => {
    const home = homeWith([chat('a', 'heron', 'other'), chat('b', 'heron')]);
    await updateIndex(home.ctx);
    runSql(home, sql);
    const { results } = await withIndexLock(home.dataDirectory, () => searchSessions(home.ctx, { q: 'heron' }));
    expect(results.map((result) => result.sessionId)).toEqual(['b']);
    await expect.poll(() => countInIndex(home, 'heron')).toBe(1);
  });

  test("a deleted message's words leave the bytes of a small index", async () => {
    const home = homeWith([chat('a', 'zymurgies', 'other')]);
    const stored = () => Object.values(snapshot(home.dataDirectory)).join();
    await updateIndex(home.ctx);
    expect(stored()).toContain('zymurg');
    runSql(home, 'DELETE FROM messages WHERE id = 1');
    expect(await home.ids('other')).toEqual(['a']);
    expect(stored()).not.toContain('zymurg');
  });

  test("a pruned conversation's words leave a large index in steps, while new messages arrive", async () => {
    const home = homeWith([chat('a', 'zymurgies'), chat('b', 'other')]);
    const stored = () => Object.values(snapshot(home.dataDirectory)).join();
    await updateIndex(home.ctx);
    const [scope] = findScopes(home.ctx).scopes;
    // An index is judged by how many documents it has ever had.
    new Sqlite(scope.file).exec("UPDATE state SET json = json_set(json, '$.nextDocument', 60000)").close();
    const words = (n: number) => Array.from({ length: 2000 }, (_, word) => (n * 7919 + word * 104_729).toString(36));
    addSessions(home, [chat('c', ...Array.from({ length: 60 }, (_, n) => words(n).join(' ')))]);
    await updateIndex(home.ctx);

    runSql(home, "DELETE FROM messages WHERE session_id = 'a'; DELETE FROM sessions WHERE id = 'a'");
    const slice = (sweepMs: number) => syncSlice(home.ctx, scope, { budgetMs: 1000, sweepMs });
    expect(await slice(0)).toMatchObject({ purgeDue: true, sweepDue: true });
    expect(stored()).toContain('zymurg');
    let steps = 0;
    do addSessions(home, [chat('b', 'heron')]);
    while (++steps < 100 && (await slice(1)).purgeDue);
    expect(steps).toBeLessThan(100);
    expect(stored()).not.toContain('zymurg');
    expect([countInIndex(home, 'heron'), await home.ids(words(59)[1999])]).toEqual([steps, ['c']]);
  });

  test('rows that Hermes deletes and writes again are found under their new ids', async () => {
    const home = homeWith([chat('a', 'heron')]);
    await updateIndex(home.ctx);
    runSql(home, 'UPDATE messages SET id = 70');
    expect((await home.search('heron')).results[0].hits).toMatchObject([{ messageId: 70 }]);
  });

  test('a replaced database is indexed afresh, though its ids and counts are the same', async () => {
    const home = homeWith([chat('a', 'heron')]);
    await updateIndex(home.ctx);
    addSessions(home, [chat('a', 'stork')], 'spare');
    fs.renameSync(stateDbFile(home, 'spare'), stateDbFile(home));
    expect([await home.ids('stork'), await home.ids('heron')]).toEqual([['a'], []]);
  });

  test("a deleted profile's index is removed", async () => {
    const home = homeWith([chat('a', 'stork')]);
    addSessions(home, [chat('b', 'heron')], 'work');
    await updateIndex(home.ctx);
    fs.rmSync(home.at('profiles/work'), { recursive: true });
    await updateIndex(home.ctx);
    expect([countInIndex(home, 'heron'), countInIndex(home, 'stork')]).toEqual([0, 1]);
  });
});

describe('bad input', () => {
  test('a missing database is named, and is not created', async () => {
    const home = homeWith([]);
    expect(await home.search('heron')).toMatchObject({
      results: [],
      indexing: false,
      problems: [{ code: 'state_db_missing' }],
    });
    expect(fs.readdirSync(home.home)).toEqual([]);
  });

  test('a corrupt database affects only its own profile', async () => {
    const home = homeWith([chat('a', 'heron')], { 'profiles/work/state.db': 'not a database, '.repeat(100) });
    await expect
      .poll(() => home.search('heron'))
      .toMatchObject({
        results: [{ sessionId: 'a' }],
        problems: [{ profile: 'work', code: 'state_db_damaged', message: expect.stringContaining('work/state.db') }],
      });
    const alone = await home.cli(['sessions', 'search', 'heron', '-p', 'work', '--json']);
    expect([alone.code, alone.json().error.code]).toEqual([1, 'state_db_damaged']);
  });

  test('damaged pages cost only the sessions that are on them', async () => {
    const long = (word: string) => Array(30).fill(`${word} ${'filler '.repeat(100)}`);
    const home = homeWith([chat('a', ...long('heron')), chat('b', ...long('victim')), chat('c', ...long('heron'))]);
    const bytes = fs.readFileSync(stateDbFile(home));
    const middle = (bytes.indexOf('victim') + bytes.lastIndexOf('victim')) / 2;
    const page = Math.floor(bytes.indexOf('victim', Math.floor(middle)) / 4096) * 4096;
    fs.writeFileSync(stateDbFile(home), bytes.fill(0xff, page, page + 4096));
    expect(await home.search('heron')).toMatchObject({
      results: { length: 2 },
      problems: [{ code: 'state_db_damaged' }],
    });
  });

  test('a locked database is named, and works again once it is free', async () => {
    const home = homeWith([chat('a', 'heron')]);
    addSessions(home, [chat('b', 'heron')], 'work');
    settle(home);
    await updateIndex(home.ctx);
    const writer = new Sqlite(stateDbFile(home));
    writer.exec('BEGIN EXCLUSIVE');
    const locked = await searchSessions(home.ctx, { q: 'heron' });
    writer.close();
    expect(locked).toMatchObject({
      results: [{ profile: 'work' }],
      problems: [{ profile: 'default', code: 'state_db_locked' }],
    });
    expect(await home.search('heron')).toMatchObject({ results: { length: 2 }, problems: [] });
  });

  test.each([
    ['overwritten', (file: string) => fs.writeFileSync(file, 'junk'.repeat(2000))],
    ['emptied', (file: string) => fs.truncateSync(file, 0)],
    ['cut short', (file: string) => fs.truncateSync(file, 9000)],
    ['deleted with its folder', (file: string) => fs.rmSync(path.dirname(file), { recursive: true })],
    [
      'scrambled inside',
      (file: string) =>
        new Sqlite(file).unsafeMode().exec("UPDATE terms_data SET block = x'ffff' WHERE id > 10").close(),
    ],
  ])('an index that was %s rebuilds itself', async (_name, damage) => {
    const home = homeWith([chat('a', 'heron')]);
    settle(home);
    await updateIndex(home.ctx);
    damage(listIndexFiles(home.dataDirectory)[0]);
    const run = await home.cli(['sessions', 'search', 'heron', '--json']);
    expect(run.json()).toMatchObject({ results: [{ sessionId: 'a' }], indexing: false, problems: [] });
  });
});

test('erasing takes a text out of the index for good, and says which sessions still hold it', async () => {
  const secret = 'zq7xkv9wpt41 暗号芝麻';
  const home = homeWith([
    chat('said', `the key is ${secret} for the shed`),
    { ...chat('called'), messages: memoryCall({ action: 'add', target: 'memory', content: secret }) },
    { ...chat('frozen', 'hello'), prompt: `Notes: ${secret}` },
    chat('clean', 'shed'),
  ]);
  const stored = () => Object.values(snapshot(home.dataDirectory)).join();
  await updateIndex(home.ctx);
  expect(stored()).toContain('q7xkv9wpt41');
  expect((await eraseText(home.ctx, { text: secret, dryRun: true })).erased).toBe(2);
  expect(stored()).toContain('q7xkv9wpt41');

  const { holders } = await eraseText(home.ctx, { text: secret, dryRun: false });
  expect(holders.map((holder) => holder.location).sort()).toEqual(['called', 'frozen', 'said']);
  expect(stored()).not.toContain('q7xkv9wpt41');
  expect([await home.found('shed'), await home.found('zq7xkv9wpt41 芝麻')]).toEqual([['clean', 'said'], []]);
  expect(stored()).not.toContain('q7xkv9wpt41');
});
