import fs from 'node:fs';
import { expect, test } from 'vitest';
import { undoChange } from '@/server/services/memory/history/undo-change';
import { listMemories } from '@/server/services/providers/memories';
import { describeMove, moveToProvider } from '@/server/services/providers/move-to-provider';
import { faultAt } from '../support/faults';
import { MEMORY, store, testHome, USER } from '../support/home';
import { runSql } from '../support/state-db';
import { profile, setUp } from './setups';
import { HOLOGRAPHIC_PLUGIN } from './stand-ins/programs';
import { KEY, Reply } from './stand-ins/server';

const ENTRY = 'The boiler is serviced every October.';
const FILE = { [MEMORY]: store('Stays.', ENTRY) };
const ACTIVE = { 'config.yaml': 'memory: {provider: holographic}' };
const move = (ctx) => moveToProvider(ctx, { profile, target: 'memory', entries: [ENTRY] });
const codeOf = (promise) =>
  promise.then(
    () => undefined,
    (error) => error.code,
  );
const held = async (ctx) => (await listMemories(ctx, { profile, limit: 10 })).items;

test.each([
  ['no Hermes', {}, undefined],
  ['Hermes and no provider', { 'state.db': '', ...HOLOGRAPHIC_PLUGIN }, 'no_provider'],
  ['an active provider that is not installed', { 'state.db': '', ...ACTIVE }, 'provider_not_installed'],
  ['an installed, active provider', { 'state.db': '', ...ACTIVE, ...HOLOGRAPHIC_PLUGIN }, undefined],
  [
    'a bundled, active provider',
    { ...ACTIVE, 'hermes-agent/hermes_cli/main.py': '', 'hermes-agent/plugins/memory/holographic/__init__.py': '' },
    undefined,
  ],
  [
    'a folder that is no provider',
    { 'state.db': '', ...ACTIVE, 'plugins/holographic/__init__.py': 'pass' },
    'provider_not_installed',
  ],
  [
    'a disabled plugin',
    {
      'SOUL.md': '',
      ...HOLOGRAPHIC_PLUGIN,
      'config.yaml': 'memory: {provider: holographic}\nplugins: {disabled: [holographic]}',
    },
    'provider_not_installed',
  ],
  ['a provider with no key', { 'config.yaml': 'memory: {provider: mem0}' }, 'provider_not_configured'],
  ['a provider with no adapter', { 'config.yaml': 'memory: {provider: tides}' }, 'unknown_provider'],
])('with %s, the offer and the move agree', async (_case, files, code) => {
  const { ctx, read } = testHome({ ...FILE, ...files });
  const { available, reason } = describeMove(ctx, { profile });
  expect([available, reason?.code]).toEqual([code === undefined, code]);
  expect(await codeOf(move(ctx))).toBe(code);
  expect(read(MEMORY).includes(ENTRY)).toBe(code !== undefined);
});

test('the undo that the command suggests names the profile that it ran in', async () => {
  const { cli } = testHome({ 'profiles/work/config.yaml': '', [`profiles/work/${MEMORY}`]: 'Goes.' });
  expect((await cli(['-p', 'work', 'providers', 'move', 'Goes'])).stdout).toContain('"memdesk -p work memory undo ');
});

test('a move can be undone, and moving again stores no second copy', async () => {
  const { ctx, read } = await setUp('honcho', FILE);
  const { revision } = await move(ctx);
  await undoChange(ctx, { profile, id: revision });
  expect(read(MEMORY)).toBe(FILE[MEMORY]);
  await move(ctx);
  expect([read(MEMORY), (await held(ctx)).length]).toEqual(['Stays.', 1]);
});

test.each([
  ['says yes and keeps nothing', 'honcho', '/conclusions', () => new Reply(201, [])],
  [
    'keeps only a placeholder',
    'retaindb',
    '/v1/memory',
    ({ shelf }, scope) => new Reply(202, shelf.add(scope, ENTRY, { id: 'pending:1' })),
  ],
  [
    'rewords the text',
    'mem0 self-hosted',
    '/memories',
    ({ shelf }, scope) => new Reply(200, { results: [shelf.add(scope, 'Has a boiler.')] }),
  ],
])('when the provider %s, the entry stays', async (_case, name, route, reply) => {
  const { ctx, env, read, server, scope } = await setUp(name, FILE);
  env.MEMDESK_PROVIDER_TIMEOUT = '2';
  server.failWith(({ method, path }) => (method === 'POST' && path.endsWith(route) ? reply(server, scope) : undefined));
  await expect(move(ctx)).rejects.toMatchObject({ code: 'provider_unconfirmed' });
  expect(read(MEMORY)).toBe(FILE[MEMORY]);
});

const hindsight = (options) => (home) =>
  home.write('hindsight/config.json', JSON.stringify({ apiKey: KEY, api_url: home.server.url, ...options }));
const honcho = (options) => (home) =>
  home.write('honcho.json', JSON.stringify({ apiKey: KEY, baseUrl: home.server.url, peerName: 'Ada', ...options }));
const observing = (text) => (home) =>
  home.server.failWith(({ path }) =>
    path.endsWith('/recall') ? new Reply(200, { results: [{ id: 'o', text }] }) : undefined,
  );
const onTelegram = (setting) => (home) => {
  setting?.(home);
  runSql(
    home,
    "CREATE TABLE messages (session_id); CREATE TABLE sessions AS SELECT 's' id, 'telegram' source, '42' user_id",
  );
};
const STRICT = { recall_tags: ['home'], recall_tags_match: 'any_strict' };

test.each([
  ['hindsight', 'recalls only tags that it does not give', hindsight(STRICT), 'provider_not_recalled'],
  ['hindsight', 'gives the tags that it recalls', hindsight({ ...STRICT, retain_tags: 'home, x' }), undefined],
  ['hindsight', 'has a bank for each project', hindsight({ bank_id_template: 'h-{project}' }), 'provider_hidden'],
  ['hindsight', 'has a bank for each session', hindsight({ bank_id_template: '{session}' }), 'provider_hidden'],
  [
    'hindsight',
    'has no tools and no recall',
    hindsight({ memory_mode: 'context', auto_recall: false }),
    'provider_hidden',
  ],
  ['hindsight', 'rewords the entry', observing('The user has the boiler serviced in October.'), undefined],
  ['hindsight', 'drops its month', observing('The boiler is serviced every year.'), 'provider_not_recalled'],
  ['hindsight', 'says the opposite', observing('The boiler is not serviced in October.'), 'provider_not_recalled'],
  [
    'hindsight',
    'has a bank for each user',
    onTelegram(hindsight({ bank_id_template: 'h-{user}' })),
    'provider_per_user',
  ],
  ['hindsight', 'has one bank for all users', onTelegram(), undefined],
  ['honcho', 'is turned off in its own file', honcho({ enabled: false }), 'provider_hidden'],
  ['honcho', 'cuts its context short', honcho({ contextTokens: 10 }), 'provider_not_recalled'],
  ['honcho', "files a gateway's user apart", onTelegram(), 'provider_per_user'],
  ['honcho', 'pins the user', onTelegram(honcho({ pinUserPeer: true })), undefined],
  ['honcho', "knows the gateway's user", onTelegram(honcho({ userPeerAliases: { 42: 'Ada' } })), undefined],
  ['mem0 self-hosted', "files a gateway's user apart", onTelegram(), 'provider_per_user'],
  ['retaindb', "files a gateway's user apart", onTelegram(), 'provider_per_user'],
  [
    'openviking',
    'wants a higher score',
    ({ env }) => (env.OPENVIKING_RECALL_SCORE_THRESHOLD = '0.9'),
    'provider_not_recalled',
  ],
  ['byterover', 'only quotes the question', ({ write }) => write('byterover/mode', 'miss'), 'provider_not_recalled'],
])('when %s %s, the entry leaves only if Hermes would recall it', async (name, _case, arrange, code) => {
  const home = await setUp(name, FILE);
  home.env.MEMDESK_PROVIDER_TIMEOUT = '3';
  arrange(home);
  expect(await codeOf(move(home.ctx))).toBe(code);
  expect(home.read(MEMORY).includes(ENTRY)).toBe(code !== undefined);
  if (/hidden|per_user/.test(code)) expect(home.server.requests).toEqual([]);
});

test('a move waits for a provider that stores in the background', async () => {
  const { ctx, read, server, scope } = await setUp('supermemory v4', FILE);
  let row;
  let looks = 0;
  server.failWith(({ path }) => {
    if (path === '/v3/documents') return new Reply(200, (row = server.shelf.add(scope, ENTRY, { status: 'queued' })));
    if (path === '/v4/search') return new Reply(200, { results: [] });
    if (row && ++looks === 2) row.status = read(MEMORY).includes(ENTRY) ? 'done' : 'removed too early';
  });
  await move(ctx);
  expect([row.status, read(MEMORY)]).toEqual(['done', 'Stays.']);
});

test("the agent's writes during a move are kept", async () => {
  const { ctx, read, write, server } = await setUp('honcho', FILE);
  const rewritten = store('Stays.', `${ENTRY} Call first.`, 'New.');
  server.failWith(() => void write(MEMORY, rewritten));
  expect(await move(ctx)).toMatchObject({ removed: 0, revision: undefined });
  expect(read(MEMORY)).toBe(rewritten);
});

test('an entry that is not in the file is sent nowhere', async () => {
  const { ctx, server } = await setUp('honcho', { [MEMORY]: 'Other.' });
  await expect(move(ctx)).rejects.toMatchObject({ code: 'stale_entry' });
  expect(server.requests).toEqual([]);
});

test('the CLI moves by a part of the text, and a user note becomes a preference', async () => {
  const { cli, ctx, read } = testHome({ [USER]: store('喜欢喝绿茶。', 'Tall.') });
  expect(await cli(['providers', 'move', '绿茶', '--target', 'user'])).toMatchObject({ code: 0 });
  expect([read(USER), await held(ctx)]).toMatchObject(['Tall.', [{ text: '喜欢喝绿茶。', kind: 'user_pref' }]]);
});

test('killed at any file call, a move leaves the entry in the file, the provider or both', async () => {
  const { cli, ctx, home, at, read, write } = testHome();
  const states = new Set();
  for (let step = 1, finished = false; !finished; step++) {
    write(MEMORY, FILE[MEMORY]);
    fs.rmSync(at('memory_store.db'), { force: true });
    finished = (await cli(['providers', 'move', 'boiler'], faultAt(`${home}/memories`, step))).signal === null;
    states.add(`file ${read(MEMORY).includes(ENTRY)}, provider ${(await held(ctx)).length > 0}`);
  }
  expect([...states]).toEqual(['file true, provider false', 'file true, provider true', 'file false, provider true']);
});
