import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { splitExport } from '@/server/rules/sessions/session-export';
import { callSearchTool } from '@/server/services/agents/search/search-tool';
import { eraseText } from '@/server/services/erase/erase-text';
import { clearArchive, readArchive, setArchive } from '@/server/services/sessions/archive/manage';
import { exportSession } from '@/server/services/sessions/export-session';
import { syncSlice } from '@/server/services/sessions/indexing/sync-slice';
import { listSessions } from '@/server/services/sessions/list-sessions';
import { readTranscript } from '@/server/services/sessions/read-transcript';
import { deleteSession } from '@/server/services/sessions/recorded/delete-session';
import { importSessions } from '@/server/services/sessions/recorded/import-sessions';
import { findScopes } from '@/server/services/sessions/scopes';
import { updateArchives, updateIndex, waitForWholeIndex } from '@/server/services/sessions/update-index';
import { withIndexLock } from '@/server/storage/search-index/files';
import { snapshot } from '../support/home';
import { addSessions, chat, memoryCall, runSql, stateDbFile, toolCall, turns } from '../support/state-db';
import { homeWith } from './support';

const profile = 'default';

/** As Hermes does it. */
function prune(home, id: string, name = profile) {
  const sql = `UPDATE sessions SET parent_session_id = NULL WHERE parent_session_id = '${id}';
    DELETE FROM messages WHERE session_id = '${id}'; DELETE FROM sessions WHERE id = '${id}'`;
  runSql(home, sql, name);
}

async function archivedHome(sessions, files = {}) {
  const home = homeWith(sessions, files);
  // As a command does, so that no result hangs on how soon the indexer's thread starts.
  waitForWholeIndex(home.ctx);
  await setArchive(home.ctx, { enabled: true });
  const sync = () => updateArchives(home.ctx, {});
  await sync();
  const texts = async (id: string) =>
    (await readTranscript(home.ctx, { profile, id })).messages.map(({ text }) => text);
  return { ...home, sync, texts, stored: () => Object.values(snapshot(home.dataDirectory)).join() };
}

test('it is off until it is turned on, and only where it was', async () => {
  const home = homeWith([chat('a', 'heron')]);
  addSessions(home, [chat('w', 'heron')], 'work');
  expect(await readArchive(home.ctx, {})).toMatchObject({ enabled: false, sessions: 0 });
  await setArchive(home.ctx, { profile: 'work', enabled: true });
  expect(await home.found('heron')).toEqual(['a', 'w']);
  prune(home, 'a');
  prune(home, 'w', 'work');
  expect((await home.search('heron')).results).toMatchObject([{ sessionId: 'w', store: 'archive', profile: 'work' }]);
});

test('a pruned conversation is listed, read and exported as before, and outlives the index', async () => {
  const messages = [
    { role: 'user', content: '白鹭 heron', compacted: true },
    { role: 'user', content: 'rewound', active: false },
    ...toolCall('terminal', { command: 'ls' }, 'x'.repeat(30_000)),
    ...memoryCall({ action: 'add', target: 'memory', content: 'Likes birds' }),
  ];
  const home = await archivedHome([{ ...chat('a'), title: 'Birds', model: 'm', messages }, chat('b', 'other')]);
  const untouched = snapshot(home.home);
  const markdown = () => exportSession(home.ctx, { profile, id: 'a', format: 'markdown' });
  const before = await markdown();
  expect((await home.search('heron')).results).toMatchObject([{ store: 'hermes' }]);
  expect((await listSessions(home.ctx, {})).total).toBe(2);
  expect(snapshot(home.home)).toEqual(untouched);

  prune(home, 'a');
  expect(await markdown()).toEqual(before);
  expect((await listSessions(home.ctx, {})).sessions).toMatchObject([
    { store: 'archive', title: 'Birds' },
    { store: 'hermes' },
  ]);
  fs.rmSync(`${home.dataDirectory}/search`, { recursive: true });
  await updateIndex(home.ctx, { rebuild: true });
  expect([await home.ids('白鷺'), await home.ids('rewound')]).toEqual([['a'], []]);
  const status = await readArchive(home.ctx, {});
  expect(status).toMatchObject({ enabled: true, sessions: 2, pruned: 1, due: 0 });
  expect(status.bytes).toBeGreaterThan(30_000);
});

test('the whole archive goes into one file, from which another home reads the same conversations', async () => {
  const home = await archivedHome([
    { ...chat('a', '白鹭 heron'), title: 'Birds', endReason: 'compression' },
    { ...chat('b'), parentId: 'a', messages: toolCall('terminal', { command: 'ls' }, 'x'.repeat(300_000)) },
    chat('c', 'still in Hermes'),
  ]);
  for (const id of ['a', 'b']) prune(home, id);
  const other = homeWith([chat('z', 'other')]);
  const file = other.at('archive.jsonl');
  const write = async (from) => (await from.cli(['sessions', 'archive', 'export', file, '--json'])).json();
  expect((await write(other)).error.message).toContain('is empty');
  expect(await write(home)).toEqual({ path: file, sessions: 3 });
  expect((await write(home)).error.message).toContain('already exists');

  await importSessions(other.ctx, { profile, lines: splitExport(fs.readFileSync(file, 'utf8')) });
  for (const id of ['a', 'c']) {
    const markdown = ({ ctx }) => exportSession(ctx, { profile, id, format: 'markdown' });
    expect(await markdown(other)).toEqual(await markdown(home));
  }
});

test('the copy follows new, rewound and renamed turns, and is never emptied or cut back by an older state.db', async () => {
  const home = await archivedHome([chat('a', 'one', 'two'), chat('b', 'one', 'two'), chat('c', 'one', 'two')]);
  addSessions(home, [chat('a', 'three', 'four')]);
  await home.sync();
  runSql(
    home,
    "UPDATE messages SET active = 0 WHERE content = 'four'; UPDATE sessions SET rewind_count = 1, title = 'New' WHERE id = 'a'",
  );
  runSql(home, "DELETE FROM messages WHERE session_id = 'b' OR (session_id = 'c' AND content = 'two')");
  await home.sync();
  for (const id of 'abc') prune(home, id);
  expect([await home.texts('a'), await home.texts('b'), await home.texts('c')]).toEqual([
    ['one', 'two', 'three'],
    ['one', 'two'],
    ['one', 'two'],
  ]);
  expect(await home.ids('new')).toEqual(['a']);
});

test('a conversation that is pruned in parts is whole again, and is deleted whole and for good', async () => {
  const home = await archivedHome([
    { ...chat('first', 'zymurgy one'), endReason: 'compression' },
    { ...chat('second', 'zymurgy two'), parentId: 'first' },
  ]);
  await expect(deleteSession(home.ctx, { profile, id: 'first' })).rejects.toMatchObject({ code: 'session_read_only' });
  prune(home, 'first');
  addSessions(home, [chat('second', 'three')]);
  expect(await home.found('zymurgy')).toEqual(['first', 'second']);
  prune(home, 'second');
  expect(await home.texts('second')).toEqual(['zymurgy one', 'zymurgy two', 'three']);
  expect(await deleteSession(home.ctx, { profile, id: 'first' })).toMatchObject({ messages: 3 });
  expect(await home.found('zymurgy')).toEqual([]);
  expect(home.stored()).not.toContain('zymurg');
});

test.each([
  ['deleted', (file: string) => fs.rmSync(file)],
  ['ruined', (file: string) => fs.writeFileSync(file, 'junk'.repeat(999))],
])('when state.db is %s the copies stand in, until it is put back', async (_name, damage) => {
  const home = await archivedHome([chat('a', 'heron')]);
  const original = fs.readFileSync(stateDbFile(home));
  damage(stateDbFile(home));
  expect((await home.search('heron')).results).toMatchObject([{ store: 'archive' }]);
  expect(await home.texts('a')).toEqual(['heron']);
  fs.writeFileSync(stateDbFile(home), original);
  expect((await home.search('heron')).results).toMatchObject([{ store: 'hermes' }]);
});

test('turning it off stops the copying and deletes nothing; clearing it deletes everything', async () => {
  const home = await archivedHome([chat('a', 'heron zymurgy')]);
  await setArchive(home.ctx, { enabled: false });
  addSessions(home, [chat('b', 'heron xylophone')]);
  await home.sync();
  expect(home.stored()).not.toContain('xylophone');
  prune(home, 'a');
  prune(home, 'b');
  expect(await home.ids('heron')).toEqual(['a']);
  expect(await clearArchive(home.ctx, { profile })).toMatchObject({ enabled: false, sessions: 0, bytes: 0 });
  expect(home.stored()).not.toContain('zymurg');
});

test('an erased text leaves the copies, and is not copied again', async () => {
  const secret = 'zq7xkv9wpt41';
  const home = await archivedHome([chat('gone', `key ${secret}`), { ...chat('live', `key ${secret}`), title: secret }]);
  prune(home, 'gone');
  await updateIndex(home.ctx);
  await eraseText(home.ctx, { text: secret, dryRun: false });
  expect(home.stored()).not.toContain(secret);
  addSessions(home, [chat('live', `again ${secret}`)]);
  await home.sync();
  prune(home, 'live');
  expect([await home.texts('gone'), await home.texts('live')]).toEqual([
    ['key [erased]'],
    ['key [erased]', 'again [erased]'],
  ]);
  expect(home.stored()).not.toContain(secret);
});

test('a large home is copied in steps, oldest first, and then follows a message in an old conversation', async () => {
  const home = homeWith(Array.from({ length: 330 }, (_, n) => ({ ...chat(`s${n}`, `word${n}`), startedAt: 1e9 + n })));
  await setArchive(home.ctx, { enabled: true });
  expect(await syncSlice(home.ctx, findScopes(home.ctx).scopes.at(-1), { budgetMs: 0, sweepMs: 0 })).toMatchObject({
    toCopy: 310,
  });
  expect(await readArchive(home.ctx, {})).toMatchObject({ sessions: 20, due: 310 });
  prune(home, 's0');
  await updateArchives(home.ctx, {});
  addSessions(home, [chat('s1', 'heron')]);
  await updateArchives(home.ctx, {});
  prune(home, 's1');
  expect(await home.found('word0 heron')).toEqual(['s0', 's1']);
  expect(await readArchive(home.ctx, {})).toMatchObject({ sessions: 330, pruned: 2, due: 0 });
});

test('a profile that is made again under the same name starts with no archive', async () => {
  const home = homeWith([chat('a', 'other')]);
  addSessions(home, [chat('w', 'heron')], 'work');
  await setArchive(home.ctx, { enabled: true });
  await updateIndex(home.ctx);
  prune(home, 'w', 'work');
  fs.renameSync(home.at('profiles/work'), home.at('profiles/office'));
  addSessions(home, [chat('x', 'other')], 'work');
  expect((await home.search('heron')).results).toMatchObject([{ profile: 'office', store: 'archive' }]);
  expect(await readArchive(home.ctx, { profile: 'work' })).toMatchObject({ enabled: false, sessions: 0 });
});

test('a server copies unasked, over REST', async () => {
  const home = homeWith([chat('a', 'heron')]);
  const { api } = await home.serve();
  expect((await api('POST', '/archive', { enabled: true })).body).toMatchObject({ enabled: true });
  addSessions(home, [chat('b', 'stork')]);
  await expect.poll(async () => (await api('GET', '/archive')).body).toMatchObject({ sessions: 2, due: 0 });
  prune(home, 'b');
  expect((await api('GET', '/profiles/default/sessions/b/transcript')).body).toMatchObject({
    conversation: { store: 'archive' },
  });
  expect((await api('DELETE', '/profiles/default/archive')).body).toMatchObject({ sessions: 0 });
});

describe("an older home's files", () => {
  const file = (id: string, text: string) =>
    JSON.stringify(
      {
        session_id: id,
        platform: 'telegram',
        session_start: '2026-02-01T10:00:00.123456',
        messages: turns(text, 'ok'),
      },
      null,
      2,
    );
  const files = {
    'sessions/session_old.json': file('old', '白鹭  heron'),
    'sessions/session_a.json': file('a', 'heron'),
    'sessions/session_cut.json': file('cut', 'heron').slice(0, 50),
    'sessions/sessions.json': '{}',
    'sessions/request_dump_1.json': '{}',
  };

  test('are imported when the archive is first turned on, less those that state.db has', async () => {
    const home = homeWith([chat('a', 'heron')], files);
    const run = await home.cli(['sessions', 'archive', 'on', '--json']);
    expect(run.json()).toMatchObject({ enabled: true, sessions: 1, olderFiles: 3 });
    expect(run.stderr).toMatch(/1 new conversation.*\n.*session_cut\.json/);
    expect((await home.search('heron', { before: '2026-02-03' })).results).toMatchObject([
      { sessionId: 'old', source: 'telegram' },
    ]);
    await deleteSession(home.ctx, { profile, id: 'old' });
    for (const enabled of [false, true]) await setArchive(home.ctx, { enabled });
    expect(await home.ids('heron')).toEqual(['a']);
  });

  test('can be imported by their folder, by name, or as text', async () => {
    const home = homeWith([], files);
    const run = async (name: string) => (await home.cli(['sessions', 'import', home.at(name), '--json'])).json();
    expect(await run('sessions/session_a.json')).toMatchObject({ added: 1, failed: 0 });
    expect(
      await importSessions(home.ctx, { profile, lines: splitExport(files['sessions/session_old.json']) }),
    ).toMatchObject({ added: 1 });
    expect(await run('sessions')).toMatchObject({
      added: 0,
      unchanged: 2,
      errors: [{ file: 'session_cut.json', code: 'not_json' }],
    });
  });
});

test('a transcript and the search tool wait longer for a busy index than a list does', async () => {
  const home = homeWith([chat('a', 'heron')]);
  await setArchive(home.ctx, { enabled: true });
  await updateArchives(home.ctx, {});
  prune(home, 'a');
  const [transcript, found] = await withIndexLock(home.dataDirectory, async () => {
    expect((await listSessions(home.ctx, {})).total).toBe(0);
    const asked = [
      readTranscript(home.ctx, { profile, id: 'a' }),
      callSearchTool(home.ctx, profile, { query: 'heron' }),
    ];
    await sleep(2000);
    return asked;
  });
  expect(await transcript).toMatchObject({ conversation: { store: 'archive' } });
  expect(await found).toMatchObject({ results: [{ session_id: 'a' }] });
});
