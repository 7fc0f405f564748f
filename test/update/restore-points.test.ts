import fs from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { readYaml } from '@/server/hermes/yaml';
import { createToken, listTokens } from '@/server/services/agents/tokens';
import { eraseText } from '@/server/services/erase/erase-text';
import { bringBackProfile } from '@/server/services/install/restore-points/bring-back';
import { createPoint } from '@/server/services/install/restore-points/create-point';
import { listRestorePoints, showRestorePoint } from '@/server/services/install/restore-points/list-points';
import { deletePoint } from '@/server/services/install/restore-points/prune-points';
import { restoreFile } from '@/server/services/install/restore-points/restore-file';
import { takePoint } from '@/server/services/install/restore-points/take-point';
import { planRollback } from '@/server/services/install/update/plan-rollback';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { listHistory } from '@/server/services/memory/history/list-history';
import { faultAt } from '../support/faults';
import { MEMORY, snapshot, store, testHome } from '../support/home';
import { addMessage, HOME_FILES, readMessages } from './setup';

const create = (ctx, label) => createPoint(ctx, { conversations: true, label });

test('a point holds every profile, with what is still in the log, and only its owner can read it', async () => {
  const extra = {
    'pending/memory/0a1b2c3d.json': '{}',
    'pairing/telegram-approved.json': '{}',
    'gateway.pid': '0',
    [`${MEMORY}.lock`]: '',
  };
  const { ctx, at } = testHome({ ...HOME_FILES, ...extra });
  addMessage(at('state.db'), 'written back');
  const open = new Sqlite(at('state.db'));
  open.prepare("INSERT INTO messages (content) VALUES ('in the log')").run();
  const { id } = await create(ctx);
  open.close();

  const names = (await showRestorePoint(ctx, { id })).files.map((file) => `${file.profile}/${file.path}`);
  const own = [
    MEMORY,
    'pending/memory/0a1b2c3d.json',
    'config.yaml',
    '.env',
    'pairing/telegram-approved.json',
    'cron/jobs.json',
    'state.db',
  ];
  expect(names).toEqual([...own.map((name) => `default/${name}`), 'work/config.yaml']);
  const { folder } = await listRestorePoints(ctx);
  expect(Object.keys(snapshot(folder)).filter((name) => fs.statSync(path.join(folder, name)).mode & 0o077)).toEqual([]);
  expect(readMessages(path.join(folder, id, 'profiles/default/state.db'))).toEqual(['written back', 'in the log']);
});

test('one memory file is restored through history, and a path outside the point is not', async () => {
  const { ctx, write, read, cli } = testHome({ [MEMORY]: '\ufeffOne.\r\n§\r\nTwo.' });
  const { id } = await create(ctx);
  write(MEMORY, 'Three.');
  expect(await restoreFile(ctx, { id, profile: 'default', path: MEMORY })).toMatchObject({ changed: true });
  expect(read(MEMORY)).toBe('\ufeffOne.\r\n§\r\nTwo.');
  expect(await restoreFile(ctx, { id, profile: 'default', path: MEMORY })).toMatchObject({ changed: false });
  await expect(restoreFile(ctx, { id, profile: 'default', path: '../../manifest.json' })).rejects.toMatchObject({
    code: 'not_found',
  });
  await cli(['memory', 'undo']);
  expect(read(MEMORY)).toBe('Three.');
});

test.each([undefined, 'ENOSPC'])('a point appears whole or not at all (%s at a file call)', async (errno) => {
  const { ctx, cli, dataDirectory } = testHome({ [MEMORY]: 'One.' });
  await create(ctx);
  for (let step = 1, hit = true; hit; step += 3) {
    const result = await cli(
      ['restore-points', 'create'],
      faultAt(path.join(dataDirectory, 'restore-points'), step, errno),
    );
    hit = result.signal !== null || result.stderr.includes('fault at');
    if (result.code === 1) expect(result.stderr).toContain('is full');
    for (const { id } of (await listRestorePoints(ctx)).points)
      expect((await planRollback(ctx, { id })).memory).toEqual([]);
  }
  expect(fs.readdirSync((await listRestorePoints(ctx)).folder).filter((name) => name.startsWith('.'))).toEqual([]);
});

test('an erased text leaves every copy, later points too, and the points stay usable', async () => {
  const secret = 'zebra密码"9431';
  const escaped = JSON.stringify({ content: secret }).replace('密码', '\\u5bc6\\u7801');
  const { ctx, at, write, read, dataDirectory } = testHome({
    [MEMORY]: store('Harmless.', `The code is ${secret}.`),
    'pending/memory/0a1b2c3d.json': escaped,
    '.env': `DOOR=${secret}\nMODE=old\n`,
  });
  addMessage(at('state.db'), 'harmless');
  const database = new Sqlite(at('state.db'));
  database.unsafeMode(true);
  database.exec(`
    CREATE VIRTUAL TABLE words USING fts5(content);
    CREATE VIRTUAL TABLE foreign_index USING fts5(content, content=messages, content_rowid=id, tokenize=ascii);
    CREATE TRIGGER added AFTER INSERT ON messages BEGIN
      INSERT INTO words (rowid, content) VALUES (new.id, new.content);
      INSERT INTO foreign_index (rowid, content) VALUES (new.id, new.content);
    END;
    CREATE TRIGGER changed AFTER UPDATE ON messages BEGIN INSERT INTO foreign_index (rowid, content) VALUES (new.id, new.content); END;`);
  for (const text of [`say ${secret}`, JSON.stringify([{ arguments: escaped }])])
    database.prepare('INSERT INTO messages (content) VALUES (?)').run(text);
  database.exec(
    `PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = replace(sql, 'ascii', 'only_hermes_has_it') WHERE name = 'foreign_index'`,
  );
  database.close();
  const first = await create(ctx, `about ${secret}`);

  expect((await eraseText(ctx, { text: secret, dryRun: true })).erased).toBe(5);
  await eraseText(ctx, { text: secret, dryRun: false });
  const second = await create(ctx);
  const holding = Object.entries(snapshot(dataDirectory)).filter(
    ([name, bytes]) => !name.startsWith('search') && bytes.includes('zebra'),
  );
  expect(holding.map(([name]) => name)).toEqual([]);
  for (const { id } of [first, second])
    expect(await planRollback(ctx, { id })).toMatchObject({ config: [], memory: [] });

  write('.env', `DOOR=${secret}\nMODE=new\n`);
  await restoreFile(ctx, { id: first.id, profile: 'default', path: '.env' });
  expect(read('.env')).toBe(`DOOR=${secret}\nMODE=old\n`);
  await restoreFile(ctx, { id: first.id, profile: 'default', path: 'state.db' });
  expect(readMessages(at('state.db')).slice(0, 2)).toEqual(['harmless', 'say [erased]']);
  const restored = new Sqlite(at('state.db'));
  expect(restored.prepare("SELECT rowid FROM words WHERE words MATCH 'say'").pluck().all()).toEqual([2]);
  expect(restored.prepare("SELECT count(*) FROM sqlite_master WHERE type = 'trigger'").pluck().get()).toBe(2);
  restored.close();
});

test('a key that was erased from our copies is not lost by restoring an older .env', async () => {
  const { ctx, at, write, read } = testHome({ '.env': 'MODE=old\n' });
  const { id } = await create(ctx);
  write('.env', 'MODE=old\nKEY=live-key-771\n');
  const { holders } = await eraseText(ctx, { text: 'live-key-771', dryRun: false });
  expect(holders).toEqual([{ kind: 'config', profile: 'default', location: at('.env') }]);
  const { notices } = await restoreFile(ctx, { id, profile: 'default', path: '.env' });
  const aside = fs.readdirSync(at('.')).find((name) => name.startsWith('.env.before-restore-'));
  expect([read('.env'), read(aside)]).toEqual(['MODE=old\n', 'MODE=old\nKEY=live-key-771\n']);
  expect(notices).toMatchObject([{ code: 'file_kept', message: expect.stringContaining(aside) }]);
});

test('a command that cannot work says why before it asks', async () => {
  const { ctx, cli } = testHome({ [MEMORY]: 'One.' });
  const { id } = await create(ctx);
  const codeOf = async (...args) => (await cli([...args, '--json'])).json().error.code;
  expect(
    await Promise.all([
      codeOf('restore-points', 'delete', 'nope'),
      codeOf('restore-points', 'restore', 'nope', MEMORY),
      codeOf('restore-points', 'restore', id, 'cron/jobs.json'),
      codeOf('update', 'finish'),
      codeOf('update', 'restart'),
      codeOf('update', 'restart', '--check'),
      codeOf('restore-points', 'delete', id),
    ]),
  ).toEqual([
    'restore_point_not_found',
    'restore_point_not_found',
    'not_found',
    'nothing_to_finish',
    'install_not_found',
    'invalid_input',
    'confirmation_required',
  ]);
});

test('a point holds what the agent writes in one profile while another is being copied', async () => {
  const { ctx, write, at } = testHome({ 'config.yaml': '', 'profiles/work/config.yaml': '' });
  addMessage(at('profiles/work/state.db'), 'about to go');
  const log = (line) => {
    if (!line.startsWith('default:')) return;
    write(`profiles/work/${MEMORY}`, 'The first note.');
    write('profiles/work/pending/memory/0a1b2c3d.json', '{}');
    fs.rmSync(at('profiles/work/state.db'));
  };
  const { profiles } = await takePoint(ctx, { kind: 'manual', scope: 'everything', log });
  expect(profiles[1].files.map((file) => file.path)).toEqual([MEMORY, 'pending/memory/0a1b2c3d.json', 'config.yaml']);
});

test("pruning spares the point in use, an interrupted run's, and the one that the last rollback made", async () => {
  const { ctx, write, read, cli } = testHome({ 'config.yaml': 'a: 1\n' });
  const take = async () => (await takePoint(ctx, { kind: 'update', scope: 'no_databases' })).id;
  const ids = async () => (await listRestorePoints(ctx)).points.map(({ id }) => id);
  const [inUse, interrupted, unneeded] = [await take(), await take(), await take()];
  write('config.yaml', 'a: 2\n');
  const { savedPoint } = (await cli(['rollback', unneeded, '--yes', '--json'])).json();
  const { updateRun } = await ctx.db();
  const rollback = JSON.parse((await updateRun.findFirstOrThrow()).record);
  const failed = {
    kind: 'update',
    outcome: 'failed',
    unfinished: true,
    restorePoint: interrupted,
    savedPoint: undefined,
  };
  const record = JSON.stringify({ ...rollback, ...failed });
  await updateRun.create({ data: { homePath: ctx.home.root, record, createdAt: ctx.now() } });
  for (let count = 0; count < 10; count++) await take();

  write('config.yaml', 'a: 3\n');
  await restoreFile(ctx, { id: inUse, profile: 'default', path: 'config.yaml' });
  expect([read('config.yaml'), (await ids()).slice(10)]).toEqual(['a: 1\n', [savedPoint, interrupted, inUse]]);
  await expect(deletePoint(ctx, { id: interrupted })).rejects.toMatchObject({ code: 'restore_point_needed' });
});

test('"latest" names the newest point, so restoring from it again takes a restore back', async () => {
  const { ctx, cli, write, read } = testHome({ 'SOUL.md': 'First.' });
  await create(ctx);
  write('SOUL.md', 'Second.');
  for (const expected of ['First.', 'Second.']) {
    await cli(['restore-points', 'restore', 'latest', 'SOUL.md', '--yes']);
    expect(read('SOUL.md')).toBe(expected);
  }
});

test('restoring a file that is gone uses up no automatic point', async () => {
  const { ctx, at, read } = testHome({ 'cron/jobs.json': '{}' });
  const { id } = await create(ctx);
  fs.rmSync(at('cron/jobs.json'));
  await restoreFile(ctx, { id, profile: 'default', path: 'cron/jobs.json' });
  expect([read('cron/jobs.json'), (await listRestorePoints(ctx)).points.length]).toEqual(['{}', 1]);
});

test.each(['~/facts.db', '$HERMES_HOME/data/facts.db', 'facts.sqlite'])(
  'a point holds skills, and Holographic facts at %s',
  async (named) => {
    const { ctx, at, root, read } = testHome({
      'config.yaml': `plugins:\n  hermes-memory-store:\n    db_path: ${named}\n`,
      'data/keep': '',
      'skills/ops/deploy/SKILL.md': 'Ship it.',
      'skills/ops/deploy/uv.lock': 'pinned',
      'skills/ops/deploy/notes.db': 'no database',
    });
    const facts = path.resolve(at('.'), named.replace('~', root).replace('$HERMES_HOME', '.'));
    addMessage(facts, 'a fact');
    fs.chmodSync(at('skills/ops/deploy/uv.lock'), 0o755);
    const { id } = await create(ctx);
    const skills = snapshot(at('skills'));
    for (const place of [facts, at('skills')]) fs.rmSync(place, { recursive: true });

    for (const file of (await showRestorePoint(ctx, { id })).files) await restoreFile(ctx, { id, ...file });
    expect([readMessages(facts), snapshot(at('skills'))]).toEqual([['a fact'], skills]);
    expect(fs.statSync(at('skills/ops/deploy/uv.lock')).mode & 0o100).toBe(0o100);

    fs.writeFileSync(at('skills/ops/deploy/SKILL.md'), 'Newer.');
    const skill = { profile: 'default', path: 'skills/ops/deploy/SKILL.md' };
    const { savedPoint } = await restoreFile(ctx, { id, ...skill });
    await restoreFile(ctx, { id: savedPoint, ...skill });
    expect(read(skill.path)).toBe('Newer.');
  },
);

test('a deleted profile is brought back with its history and without its tokens, beside its namesake', async () => {
  const { ctx, at, write, read, cli } = testHome({
    'profiles/work/.env': 'KEY=1\n',
    'profiles/work/skills/a/SKILL.md': 'A.',
  });
  addMessage(at('profiles/work/state.db'), 'hello');
  await applyToolPayload(ctx, 'work', { target: 'memory', action: 'add', content: 'Stand-up is at ten.' });
  await createToken(ctx, { profile: 'work', name: 'editor' });
  const { id } = await create(ctx);
  await expect(bringBackProfile(ctx, { id, profile: 'work', name: 'twin' })).rejects.toMatchObject({
    code: 'profile_exists',
  });
  fs.rmSync(at('profiles/work'), { recursive: true });
  write('profiles/work/.env', 'KEY=2\n');
  expect((await listRestorePoints(ctx)).points[0].deletedProfiles).toEqual(['work']);
  await expect(bringBackProfile(ctx, { id, profile: 'work' })).rejects.toMatchObject({ code: 'profile_exists' });

  expect((await cli(['restore-points', 'bring-back', 'latest', 'work', '--as', 'old'])).stdout).toContain(
    "Brought back 'old'",
  );
  expect(['.env', MEMORY, 'skills/a/SKILL.md', '../work/.env'].map((name) => read(`profiles/old/${name}`))).toEqual([
    'KEY=1\n',
    'Stand-up is at ten.',
    'A.',
    'KEY=2\n',
  ]);
  expect(readMessages(at('profiles/old/state.db'))).toEqual(['hello']);
  expect((await listHistory(ctx, { profile: 'old', target: 'memory', limit: 1 })).revisions[0].cause).toBe('edit');
  expect(await listTokens(ctx, { profile: 'old' })).toEqual({ tokens: [] });
  expect((await listRestorePoints(ctx)).points[0].deletedProfiles).toEqual([]);
});

test('a profile brought back from a point without conversations says so, and takes them from another', async () => {
  const { ctx, at } = testHome({ 'profiles/work/.env': '' });
  addMessage(at('profiles/work/state.db'), 'hello');
  const [full, light] = [await create(ctx), await createPoint(ctx, { conversations: false })];
  fs.rmSync(at('profiles/work'), { recursive: true });
  const { notices } = await bringBackProfile(ctx, { id: light.id, profile: 'work' });
  expect(notices).toMatchObject([{ code: 'point_partial' }]);
  await restoreFile(ctx, { id: full.id, profile: 'work', path: 'state.db' });
  expect(readMessages(at('profiles/work/state.db'))).toEqual(['hello']);
});

test('a rollback leaves on a provider that was turned on since, with its key', async () => {
  const { ctx, write, read, cli } = testHome({
    'config.yaml': '# Mine.\nmodel: old\nplugins:\n  disabled: [honcho, other]\n',
    '.env': 'MODE=old\nHONCHO_URL=http://old\n',
  });
  const { id } = await create(ctx);
  write('config.yaml', 'model: new\nmemory:\n  provider: honcho\n  honcho: {depth: 2}\n');
  write('.env', 'MODE=new\nHONCHO_URL=http://new\nHONCHO_API_KEY=abc123\n');
  const { notices } = (await cli(['rollback', id, '--yes', '--json'])).json();
  expect(notices).toMatchObject([{ code: 'provider_kept' }]);
  expect(read('config.yaml')).toContain('# Mine.');
  expect(readYaml(read('config.yaml'))).toEqual({
    model: 'old',
    plugins: { disabled: ['other'] },
    memory: { provider: 'honcho', honcho: { depth: 2 } },
  });
  expect(read('.env')).toBe('MODE=old\nHONCHO_URL=http://new\nHONCHO_API_KEY=abc123\n');
  // No update was ever made, so none has been rolled back.
  await expect(planRollback(ctx, {})).rejects.toMatchObject({ details: { why: 'none' } });
});
