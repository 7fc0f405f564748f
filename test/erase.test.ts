import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, it } from 'vitest';
import { rewriteHomeFile } from '@/server/hermes/rewrite-files';
import { eraseText } from '@/server/services/erase/erase-text';
import { createPoint } from '@/server/services/install/restore-points/create-point';
import { listRestorePoints } from '@/server/services/install/restore-points/list-points';
import { restoreFile } from '@/server/services/install/restore-points/restore-file';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { listConfigBackups } from '@/server/services/settings/config-backups';
import { updateSettings } from '@/server/services/settings/update-settings';
import { takeLock } from '@/server/system/lock';
import { MEMORY, snapshot, store, testHome, USER } from './support/home';
import { CLI } from './support/sandbox';
import { addSessions, runSql, STARTED_AT } from './support/state-db';

const makePoint = async (ctx) => {
  const { id } = await createPoint(ctx, { conversations: true });
  return { id, at: (name) => path.join(folderOf(ctx), id, 'profiles/default', name) };
};
const folderOf = (ctx) => {
  const root = path.join(ctx.dataDirectory, 'restore-points');
  return path.join(root, fs.readdirSync(root)[0]);
};
const holding = (folder, text) =>
  Object.entries(snapshot(folder)).flatMap(([name, bytes]) => (bytes.includes(text) ? name : []));

function rowsOf(file, sql) {
  const database = new Sqlite(file);
  const rows = database.prepare(sql).raw().all();
  database.close();
  return rows;
}

describe('structure stays whole', () => {
  const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AA4821BB' } };
  const parts = (text) => `\0json:${JSON.stringify([{ type: 'text', text }, image])}`;

  it.each(['before', 'after'])('in a database of a point that was made %s the erasure', async (when) => {
    const home = testHome();
    const call = { id: 'call_4821', name: 'assistant_tool', arguments: { pin: 4821, note: 'for my assistant' } };
    const messages = [
      { role: 'user', content: 'My assistant knows the PIN 4821.' },
      { role: 'assistant', content: parts('Is it 4821?'), toolCalls: [call] },
    ];
    addSessions(home, [
      { id: '20260302_4821ab', title: 'PIN 4821', startedAt: STARTED_AT, messages },
      { id: 'other', title: 'PIN assistant', startedAt: STARTED_AT, messages: [] },
    ]);
    runSql(home, 'CREATE UNIQUE INDEX titles ON sessions (title)');
    const early = when === 'before' && (await makePoint(home.ctx));
    await eraseText(home.ctx, { text: 'assistant' });
    const { left } = await eraseText(home.ctx, { text: '4821' });
    const copy = (early || (await makePoint(home.ctx))).at('state.db');

    const sessions = rowsOf(copy, 'SELECT id, title FROM sessions ORDER BY id');
    expect(sessions.map(([id]) => id)).toEqual(['20260302_4821ab', 'other']);
    expect(sessions.map(([, title]) => title).sort()).toEqual(['PIN [erased]', 'PIN [erased] (2)']);
    const rows = rowsOf(copy, 'SELECT session_id, role, content, tool_calls FROM messages ORDER BY id');
    expect(rows.map((row) => row.slice(0, 3))).toEqual([
      ['20260302_4821ab', 'user', 'My [erased] knows the PIN [erased].'],
      ['20260302_4821ab', 'assistant', parts('Is it [erased]?')],
    ]);
    const [{ id, function: called }] = JSON.parse(rows[1][3]);
    expect([id, called.name]).toEqual(['call_4821', 'assistant_tool']);
    expect(JSON.parse(called.arguments)).toEqual({ pin: '[erased]', note: 'for my [erased]' });
    if (early) expect(left).toContain(`${early.id} default/state.db: sessions.id`);
  });

  it.each([
    ['config.yaml', 'limit: 4821\nurl: http://localhost:4821/v1\nk4821: [a, 14821]\n', undefined],
    ['config.yaml', 'a:\n  api_key: sk-4821 # was 4821\n', 'a:\n  api_key: "sk-[erased]" # was [erased]\n'],
    ['config.yaml', "pin: 4821\ndb: 'pg://me:4821@host'\n", `pin: "[erased]"\ndb: 'pg://me:[erased]@host'\n`],
    ['config.yaml', 'system_prompt: |\n  Say 4821.\nn: 4821\n', 'system_prompt: |\n  Say [erased].\nn: 4821\n'],
    ['.env', 'PORT=4821\nUSERS=548210\nKEY_4821=x\n', undefined],
    ['.env', 'DOOR_PIN=4821\n# OLD=4821\n', 'DOOR_PIN=[erased]\n# OLD=[erased]\n'],
    ['auth.json', '{"port": 4821, "access_token": "a4821"}', '{"port": 4821, "access_token": "a[erased]"}'],
    [
      'cron/jobs.json',
      '[{"id": "4821", "chat": 9007199254748211, "prompt": "Use 4821"}]',
      '[{"id": "4821", "chat": 9007199254748211, "prompt": "Use [erased]"}]',
    ],
    [
      'pending/memory/4821.json',
      '{"id": "4821", "summary": "PIN 48…", "payload": {"action": "add", "content": "PIN 4821"}}',
      '{"id": "4821", "summary": "[erased]", "payload": {"action": "add", "content": "PIN [erased]"}}',
    ],
    [
      'skills/a/SKILL.md',
      '---\nname: a4821\ndescription: 4821 opens it\n---\nType 4821.',
      '---\nname: a4821\ndescription: "[erased] opens it"\n---\nType [erased].',
    ],
  ])('in %s: %j', (name, before, after = before) => {
    expect(rewriteHomeFile(name, before, (text) => text.replaceAll('4821', '[erased]'))).toBe(after);
  });

  it('in an earlier config, which can still be restored', async () => {
    const { ctx } = testHome({ 'config.yaml': 'memory:\n  memory_char_limit: 4821\n' });
    await updateSettings(ctx, { profile: 'default', values: { memoryApproval: true } });
    await eraseText(ctx, { text: '4821' });
    expect((await listConfigBackups(ctx, { profile: 'default' })).backups).toMatchObject([{ restorable: true }]);
  });
});

describe('the live files', () => {
  const KEY = 'ghp_' + 'a1B2c3D4e5'.repeat(4).slice(0, 36);
  const ENTRY = `Deploy with ${KEY} on Fridays.`;

  async function withSecret() {
    const home = testHome({ [USER]: KEY, '.env': `API_KEY=${KEY}-and-more\n` });
    await applyToolPayload(home.ctx, 'default', { target: 'memory', action: 'add', content: 'Harmless.' });
    await applyToolPayload(home.ctx, 'default', { target: 'memory', action: 'add', content: ENTRY });
    return { ...home, point: await makePoint(home.ctx) };
  }

  it('are shown in a preview, which changes nothing, quotes no key file and suggests the secret', async () => {
    const { ctx, home, dataDirectory } = await withSecret();
    const before = [snapshot(home), snapshot(path.join(dataDirectory, 'restore-points'))];
    const preview = await eraseText(ctx, { text: KEY, dryRun: true, fromMemory: true });
    expect(preview.changes[0]).toEqual({
      place: 'history',
      count: 1,
      examples: [{ text: 'Harmless. § Deploy with [erased] on Fridays.' }],
    });
    expect(preview.entries).toMatchObject([{ after: 'Deploy with on Fridays.', done: false }, { after: undefined }]);
    expect(JSON.stringify(preview)).not.toContain('and-more');
    expect((await eraseText(ctx, { text: ENTRY, dryRun: true })).suggestions).toEqual([KEY]);
    expect((await eraseText(ctx, { text: '门锁密码是 4821。', dryRun: true })).suggestions).toEqual(['4821']);
    expect([snapshot(home), snapshot(path.join(dataDirectory, 'restore-points'))]).toEqual(before);
  });

  it('lose the text in the same step when asked, and a restore writes no blank into them', async () => {
    const { ctx, read, write, dataDirectory, point } = await withSecret();
    const { holders } = await eraseText(ctx, { text: KEY, fromMemory: true });
    expect([read(MEMORY), read(USER)]).toEqual([store('Harmless.', 'Deploy with on Fridays.'), '']);
    expect(holders.map(({ kind }) => kind)).toEqual(['config']);
    write(MEMORY, 'Other.');
    await restoreFile(ctx, { id: point.id, profile: 'default', path: MEMORY });
    expect(read(MEMORY)).toBe(store('Harmless.', 'Deploy with on Fridays.'));
    await ctx.close();
    expect(holding(dataDirectory, KEY)).toEqual([]);
  });

  it('stop no erasure when they cannot be written', async () => {
    const { ctx, write } = await withSecret();
    write('config.yaml', 'memory: [');
    const { erased, entries } = await eraseText(ctx, { text: KEY, fromMemory: true });
    expect(erased).toBeGreaterThan(0);
    expect(entries[0]).toMatchObject({ done: false, problem: { code: 'config_invalid' } });
  });
});

it.each([
  ['n\r', 1, true],
  ['y\r', 0, false],
])('at a terminal the command shows what would change, and takes %j for an answer', async (keys, code, stays) => {
  const { ctx, env, write, dataDirectory } = testHome();
  await applyToolPayload(ctx, 'default', { target: 'memory', action: 'add', content: 'The code is zebra.' });
  await ctx.close();
  write(MEMORY, '');
  const command = [process.execPath, CLI, 'memory', 'erase', 'zebra'];
  const result = spawnSync('python3', ['test/support/at-terminal.py', '[y/N]', keys, ...command], { env });
  expect(String(result.stdout)).toMatch(/The code is \[erased\]\.[^]*Erase for good\?/);
  expect([result.status, holding(dataDirectory, 'zebra').length > 0]).toEqual([code, stays]);
});

it('waits for a running server that is emptying the log at the same moment', async () => {
  const { ctx, dataDirectory } = testHome();
  await applyToolPayload(ctx, 'default', { target: 'memory', action: 'add', content: 'The code is zebra.' });
  // Byte 121 of the log's index is SQLite's lock for that.
  const script =
    'import fcntl, sys, time; f = open(sys.argv[1], "r+b"); fcntl.lockf(f, fcntl.LOCK_EX, 1, 121); print(flush=True); time.sleep(2)';
  const server = spawn('python3', ['-c', script, path.join(dataDirectory, 'memdesk.db-shm')]);
  await once(server.stdout, 'data');
  expect((await eraseText(ctx, { text: 'zebra' })).erased).toBe(1);
  expect(holding(dataDirectory, 'zebra')).toEqual([]);
});

it('runs as a job of the server, as making a point does, which can be watched and cancelled', async () => {
  const { ctx, serve, dataDirectory } = testHome({ [MEMORY]: 'The code is zebra.' });
  await makePoint(ctx);
  const { api } = await serve();
  const jobs = async () => (await api('GET', '/jobs')).body.jobs;
  const lock = await takeLock(path.join(dataDirectory, 'restore-points.lock'));
  const requests = [api('POST', '/erase', { text: 'zebra' }), api('POST', '/restore-points', {})];
  // Where each comes to rest behind the lock. A poll can miss any earlier state.
  await expect.poll(jobs).toContainEqual({ kind: 'erase', step: 'records', fraction: 0, cancellable: true });
  await expect.poll(jobs).toContainEqual({ kind: 'restore_point', step: 'starting', cancellable: true });
  for (const kind of ['erase', 'restore_point'])
    expect((await api('POST', `/jobs/${kind}/cancel`, {})).body).toEqual({ cancelled: 1 });
  for (const request of requests)
    expect(await request).toMatchObject({ status: 409, body: { error: { code: 'cancelled' } } });
  lock[Symbol.dispose]();

  expect([await jobs(), (await listRestorePoints(ctx)).points.length]).toEqual([[], 1]);
  const { changes } = (await api('POST', '/erase', { text: 'zebra' })).body;
  expect(changes.at(-1)).toMatchObject({ place: 'point', count: 1 });
  expect(holding(folderOf(ctx), 'zebra')).toEqual([]);
});
