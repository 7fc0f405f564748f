import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { listActiveSessions } from '@/server/hermes/active-sessions';
import { resolveProfile } from '@/server/hermes/profiles';
import { listOpenChats } from '@/server/services/sessions/open-chats';
import { openSessions } from '@/server/services/install/update/preflight';
import { HERMES_PYTHON, UV, UV_CACHE } from '../../scripts/hermes.mjs';
import { MEMORY, store, testHome, USER } from '../support/home';
import { addHermes, calling } from '../support/real-hermes';

const SLOW = { timeout: 400_000 };
const BACKUPS = 'Backups run at 02:00.';
const ROUTER = 'The router is in the hall 🏠.\n\nIts lights are blue.';
const NAS = 'The NAS is called attic.';

const list = (home) => listOpenChats(home.ctx, { profile: 'default' });
const texts = (entries) => entries.map(({ text }) => text);
const differences = async (home) =>
  (await list(home)).chats.map(({ missing, outdated }) => ({ missing: texts(missing), outdated: texts(outdated) }));
const IN_STEP = [{ missing: [], outdated: [] }];

const doctor = async (home, ...args) => (await home.cli(['doctor', ...args, '--json'])).json();
const chatsCheck = ({ checks }) => checks.find(({ id }) => id === 'open_chats');

async function findSession(home, word) {
  const search = async () => (await home.cli(['sessions', 'search', word, '--json'])).json().results;
  await expect.poll(search).toHaveLength(1);
  return (await search())[0].sessionId;
}

test('a chat at a terminal is seen, goes stale, and is followed through /compress and /new', SLOW, async () => {
  const home = testHome({ [MEMORY]: store(BACKUPS, ROUTER, 'Uses vim.'), [USER]: store('喜欢喝茶。') });
  const hermes = await addHermes(home);
  const chat = await hermes.openChat();
  const pids = (of) => listActiveSessions(resolveProfile(of.ctx.home)).map(({ pid }) => pid);
  expect(pids(home)).toEqual([chat.pid]);
  expect(openSessions(home.ctx)).toMatchObject([{ code: 'sessions_open' }]);
  expect(pids(testHome({ 'state.db': '' }))).toEqual([]);

  await hermes.turn('A question from a script');
  expect(await list(home)).toMatchObject({ chats: [], otherTerminals: 1 });

  await chat.say('Tell me about quokkas');
  const first = await findSession(home, 'quokkas');
  await hermes.turn('Another question from a script');
  expect(await list(home)).toMatchObject({
    chats: [{ sessionId: first, guessed: true, adviseNew: false }],
    otherTerminals: 0,
  });

  const operations = [
    { action: 'add', content: 'Deploys go out on Tuesdays.' },
    { action: 'replace', old_text: 'Backups', content: 'Backups run at 03:00.' },
    { action: 'remove', old_text: 'vim' },
  ];
  await chat.say(calling('memory', { target: 'memory', operations }));
  expect(home.read(MEMORY)).toBe(store('Backups run at 03:00.', ROUTER, 'Deploys go out on Tuesdays.'));
  await expect.poll(() => differences(home)).toEqual(IN_STEP);
  expect((await doctor(home, 'Deploys go out on Tuesdays')).verdict).toBe('saved');

  expect((await home.cli(['memory', 'remove', 'router'])).stderr).toContain(
    '1 likely open chat still has the old entry',
  );
  await home.cli(['memory', 'remove', '--target', 'user', '喝茶']);
  await home.cli(['memory', 'add', NAS]);
  expect(await differences(home)).toEqual([{ missing: [NAS], outdated: [ROUTER, '喜欢喝茶。'] }]);
  expect((await home.cli(['sessions', 'open'])).stdout).toMatch(/Likely open[^]*still has 2 entries[^]*lacks 1 entry/);
  expect(await doctor(home, NAS)).toMatchObject({ verdict: 'stale_snapshot', evidence: [{ kind: 'likely_chat' }] });
  expect(chatsCheck(await doctor(home, 'The router is in the hall')).code).toBe('chats_still_have');
  expect(chatsCheck(await doctor(home)).code).toBe('chats_outdated');
  const stale = await chat.say('And now?');
  expect([stale.prompt.includes(ROUTER), stale.prompt.includes(NAS)]).toEqual([true, false]);

  await chat.type('/compress');
  await expect.poll(() => differences(home), { timeout: 100_000 }).toEqual(IN_STEP);
  await chat.waitFor('tokens');
  const fresh = await chat.say('And after that?');
  expect([fresh.prompt.includes(ROUTER), fresh.prompt.includes(NAS)]).toEqual([false, true]);

  await chat.type('/new now');
  await expect.poll(async () => (await list(home)).chats).toMatchObject([{ totalMessages: 0 }]);
  await chat.say('Tell me about wombats');
  const second = await findSession(home, 'wombats');
  expect(second).not.toBe(first);
  expect((await list(home)).chats).toMatchObject([{ sessionId: second, promptKnown: true, adviseNew: false }]);

  await chat.kill();
  expect(await list(home)).toMatchObject({ chats: [], otherTerminals: 0 });
});

test("a lease names its chat until /new, and Hermes's notices are not the user's words", SLOW, async () => {
  const home = testHome({ 'config.yaml': 'max_concurrent_sessions: 5\n' });
  const hermes = await addHermes(home);
  const chat = await hermes.openChat();
  await chat.say(
    calling('terminal', { command: 'sleep 2; echo num""bat', background: true, notify_on_complete: true }),
  );
  await expect.poll(() => hermes.model.turns.at(-1).messages.at(-1).content).toContain('IMPORTANT: Background process');
  const [{ sessionId: first, guessed }] = (await list(home)).chats;
  expect(guessed).toBe(false);
  const transcript = async () => (await home.cli(['sessions', 'show', first, '--json'])).json().messages;
  await expect
    .poll(async () => (await transcript()).slice(-2))
    .toMatchObject([{ role: 'system', text: expect.stringContaining('numbat') }, { text: 'Noted.' }]);
  expect((await home.cli(['sessions', 'search', 'numbat', '--json'])).json().results).toEqual([]);

  await chat.type('/new now');
  await expect.poll(async () => (await list(home)).chats).toMatchObject([{ totalMessages: 0, guessed: true }]);
  expect(home.read('runtime/active_sessions.json')).toContain(first);
});

test("a chat through the gateway's API is seen while the gateway runs", SLOW, async () => {
  const home = testHome({ [MEMORY]: store(BACKUPS, NAS) });
  const hermes = await addHermes(home);
  // The API server's library is an extra, which is in the cache for the updater's sake.
  const extras = path.join(home.root, 'extras');
  const install = ['pip', 'install', '--offline', '--python', HERMES_PYTHON, '--target', extras, 'aiohttp'];
  await promisify(execFile)(UV, install, { env: { ...process.env, UV_CACHE_DIR: UV_CACHE } });
  const [port, key] = [await freePort(), 'a-key-for-the-api-server-in-this-test'];
  const settings = { API_SERVER_ENABLED: 'true', API_SERVER_PORT: String(port), API_SERVER_KEY: key };
  const env = { ...hermes.env(), ...settings, PYTHONPATH: extras };
  const gateway = spawn(hermes.launcher, ['gateway', 'run'], { cwd: home.root, env, stdio: 'ignore' });
  const closed = once(gateway, 'close');
  const stop = (signal) => gateway.kill(signal) && closed;
  home.onRemove(() => stop('SIGKILL'));

  const call = (route, init) => fetch(`http://127.0.0.1:${port}${route}`, init);
  await expect.poll(async () => (await call('/health')).ok, { timeout: 120_000, interval: 500 }).toBe(true);
  const answer = await call('/v1/chat/completions', {
    method: 'POST',
    headers: { Authorization: `Bearer ${key}`, 'Content-Type': 'application/json' },
    body: JSON.stringify({ messages: [{ role: 'user', content: 'Hello' }] }),
  });
  const sessionId = answer.headers.get('X-Hermes-Session-Id');
  await home.cli(['memory', 'remove', 'NAS']);
  expect(await list(home)).toMatchObject({
    chats: [{ sessionId, heldBy: 'gateway', guessed: true, outdated: [{ text: NAS }] }],
    otherTerminals: 0,
  });

  const later = { ...home.ctx, now: () => new Date(Date.now() + 2 * 3600_000) };
  expect((await listOpenChats(later, { profile: 'default' })).chats).toEqual([]);
  await stop('SIGINT');
  expect((await list(home)).chats).toEqual([]);
});

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
