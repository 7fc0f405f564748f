import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hermesSource } from '@/server/services/sessions/sources';
import { syncSlice } from '@/server/services/sessions/indexing/sync-slice';
import { listSessions } from '@/server/services/sessions/list-sessions';
import { listOpenChats } from '@/server/services/sessions/open-chats';
import { readTranscript } from '@/server/services/sessions/read-transcript';
import { findScopes } from '@/server/services/sessions/scopes';
import { searchSessions } from '@/server/services/sessions/search-sessions';
import { updateIndex } from '@/server/services/sessions/update-index';
import { Thread } from '@/server/system/thread';
import { addSessions, chat, DAY, runSql, STARTED_AT } from '../support/state-db';
import { homeWith } from './support';

const many = (count: number, text = 'filler') =>
  Array.from({ length: count }, (_, n) => ({ ...chat(`s${n}`, `${text} ${n}`), startedAt: STARTED_AT + n }));

/** Counts the rows of `sessions` that this thread reads from now on. */
function countSessionsRead() {
  const counter = { rows: 0 };
  const open = hermesSource.open;
  const spy = vi.spyOn(hermesSource, 'open').mockImplementation(async (...given) => {
    const reader = await open(...given);
    const sessions = async (ids) => {
      const rows = await reader.sessions(ids);
      counter.rows += rows.length;
      return rows;
    };
    return { ...reader, sessions };
  });
  onTestFinished(() => spy.mockRestore());
  return counter;
}

async function indexedHome(count: number) {
  const home = homeWith(many(count));
  // A sweep left unfinished would be counted as the next message's cost.
  await updateIndex(home.ctx, { thorough: true });
  await listSessions(home.ctx, {});
  const [scope] = findScopes(home.ctx).scopes;
  const slice = () => syncSlice(home.ctx, scope, { budgetMs: 1000, sweepMs: 1000 });
  const find = async (q: string) => (await searchSessions(home.ctx, { q })).results;
  return { ...home, scope, slice, find };
}

test('a new message costs as many rows in a large home as in a small one', async () => {
  const homes = [await indexedHome(1200), await indexedHome(400)];
  const counter = countSessionsRead();
  // A whole listing falls due as time passes, and is not the new message's cost.
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const costs = [];
  for (const home of homes) {
    counter.rows = 0;
    addSessions(home, [{ ...chat('s3'), messages: [{ role: 'user', content: 'heron', timestamp: STARTED_AT + DAY }] }]);
    await home.slice();
    expect((await listSessions(home.ctx, {})).sessions[0].sessionId).toBe('s3');
    await listOpenChats(home.ctx, { profile: 'default' });
    expect((await readTranscript(home.ctx, { profile: 'default', id: 's3' })).messages).toHaveLength(2);
    costs.push(counter.rows);
    expect(await home.find('heron')).toMatchObject([{ sessionId: 's3' }]);
  }
  expect(costs[1]).toBe(costs[0]);
});

test('an old conversation is followed when it is continued, and when one is deleted as another begins', async () => {
  const home = await indexedHome(400);
  runSql(home, "UPDATE sessions SET end_reason = 'compression' WHERE id = 's1'");
  addSessions(home, [{ ...chat('next', 'heron'), parentId: 's1', startedAt: STARTED_AT + DAY }]);
  await home.slice();
  expect(await home.find('heron')).toMatchObject([{ sessionIds: ['s1', 'next'] }]);
  expect(await listSessions(home.ctx, { limit: 1 })).toMatchObject({
    total: 400,
    sessions: [{ sessionIds: ['s1', 'next'] }],
  });

  runSql(home, "DELETE FROM messages WHERE session_id = 's0'; DELETE FROM sessions WHERE id = 's0'");
  addSessions(home, [{ ...chat('new', 'stork'), startedAt: STARTED_AT + DAY }]);
  expect(await home.slice()).toMatchObject({ total: 401 });
  expect(await listSessions(home.ctx, { sort: 'oldest', limit: 1 })).toMatchObject({
    total: 400,
    sessions: [{ sessionId: 's2' }],
  });
});

test("an old conversation's new title is listed at once, and searched after the sweep has rested", async () => {
  const home = await indexedHome(1200);
  runSql(home, "UPDATE sessions SET title = 'Pelican' WHERE id = 's0'");
  expect((await listSessions(home.ctx, { sort: 'oldest' })).sessions[0].title).toBe('Pelican');
  expect(await home.slice()).toMatchObject({ sweepDue: true, sweepsEnded: 0 });
  new Sqlite(home.scope.file).exec("UPDATE state SET json = json_set(json, '$.sweptAt', 0)").close();
  await home.slice();
  expect(await home.find('pelican')).toMatchObject([{ sessionId: 's0' }]);
});

test('a cancelled search stops', async () => {
  const home = await indexedHome(3);
  await expect(searchSessions(home.ctx, { q: 'filler' }, AbortSignal.abort())).rejects.toThrow(/abort/);
});

test('a thread that cannot start fails its call with the cause', async () => {
  const thread = new Thread('no-such', { data: undefined, lingerMs: 0 });
  await expect(thread.ask(1)).rejects.toThrow(/no-such\.worker\.js/);
});

test('in a large home, the other thread answers, refuses and follows new messages as the main one does', async () => {
  const home = homeWith([chat('a', 'heron'), ...many(30, 'filler '.repeat(12_000))]);
  addSessions(home, [chat('w', 'secret')], 'work');
  const { api } = await home.serve();
  await expect.poll(async () => (await api('GET', '/search?q=heron')).body.results).toMatchObject([{ sessionId: 'a' }]);
  addSessions(home, [chat('a', '白鹭')]);
  await expect.poll(async () => (await api('GET', '/search?q=白鷺')).body.results).toHaveLength(1);
  expect((await api('GET', '/profiles/default/sessions/a/transcript')).body.messages).toHaveLength(2);
  expect(await api('GET', '/profiles/default/sessions/b/export')).toMatchObject({
    status: 404,
    body: { error: { code: 'session_not_found' } },
  });
  expect((await api('GET', '/search?q=heron&limit=0')).status).toBe(400);

  const { token } = (await api('POST', '/profiles/default/agents/tokens', { name: 'helper' })).body;
  const asAgent = (profile: string) =>
    api('POST', `/profiles/${profile}/tools/session_search`, { query: 'heron' }, token);
  expect((await asAgent('default')).body).toMatchObject({ count: 1 });
  expect([(await asAgent('work')).status, (await api('GET', '/search?q=secret', undefined, token)).status]).toEqual([
    403, 403,
  ]);
});
