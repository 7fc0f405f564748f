import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { prunePoints } from '@/server/services/install/restore-points/prune-points';
import { takePoint } from '@/server/services/install/restore-points/take-point';
import { GOOD_RELEASE } from '../support/hermes-install';
import { MEMORY } from '../support/home';
import { addMessage, API_KEY, codes, CONFIG, HOME_FILES, installedHome, readMessages } from './setup';

test('a rollback needs no working hermes, previews without secrets, and saves all that it overwrites', async () => {
  const box = await installedHome();
  await box.publish(GOOD_RELEASE);
  await box.update(['--driver', 'git']);
  await box.startGateway();
  const local = box.commit('since.txt');
  box.edit('hermes_cli/main.py', 'raise SystemExit("broken by hand")\n');
  box.edit('scratch.txt', 'not in any commit');
  box.write('.env', 'OPENROUTER_API_KEY=rotated-since-then\n');
  box.write('config.yaml', 'model: [unclosed\napi_key: abc123\n');
  box.write(MEMORY, 'Only this is left.');

  const preview = await box.json(['rollback', '--dry-run', '--memory']);
  expect(preview.memory).toEqual([{ profile: 'default', file: MEMORY, restore: true, lost: 1, regained: 2 }]);
  expect(preview.config.map(({ file }) => file)).toEqual(['config.yaml', '.env', 'config.yaml']);
  for (const secret of [API_KEY, 'rotated-since-then', 'abc123']) expect(preview.printed).not.toContain(secret);
  expect(await box.json(['rollback'])).toMatchObject({ outcome: 'refused', error: { code: 'confirmation_required' } });

  const back = await box.rollback(['--memory']);
  expect([back.outcome, box.head(), box.gateway().version]).toEqual(['rolled_back', box.first, '0.20.3']);
  for (const name of ['.env', 'config.yaml', MEMORY]) expect(box.read(name)).toBe(HOME_FILES[name]);
  const branchOf = (code) => back.notices.find((notice) => notice.code === code).values.branch;
  expect(box.git('rev-parse', branchOf('commits_kept'))).toBe(local);
  expect(box.git('show', `${branchOf('edits_kept')}:hermes_cli/main.py`)).toContain('broken by hand');
  expect(box.git('status', '--porcelain')).toBe('?? scratch.txt');
  expect((await box.json(['memory', 'history', '--target', 'memory'])).revisions[0].cause).toBe('rollback');
  await box.json(['restore-points', 'restore', back.savedPoint, '.env', '--yes']);
  expect(box.read('.env')).toContain('rotated-since-then');
});

test('a database that is open is never replaced, and a closed one leaves no old log behind', async () => {
  const box = await installedHome();
  const target = await box.publish(GOOD_RELEASE);
  await box.update(['--driver', 'git']);
  await box.startGateway();
  const open = new Sqlite(box.at('state.db'));
  open.prepare("INSERT INTO messages (content) VALUES ('only in the log')").run();

  const refused = await box.rollback(['--conversations']);
  expect(refused).toMatchObject({ exit: 1, outcome: 'refused', state: 'done', error: { code: 'database_in_use' } });
  expect([box.head(), box.gateway().version]).toEqual([target, '0.20.4']);

  // What a crashed Hermes leaves: a log that has not been written back.
  const crashed = ['state.db', 'state.db-wal'].map((name) => [name, fs.readFileSync(box.at(name))]);
  open.close();
  for (const [name, bytes] of crashed) box.write(name, bytes);
  const back = await box.rollback(['--conversations']);
  expect([back.outcome, codes(back.notices)]).toEqual(['rolled_back', ['database_kept']]);
  expect(fs.existsSync(box.at('state.db-wal'))).toBe(false);
  expect(readMessages(box.at('state.db'))).toEqual(['before the update']);
  expect(readMessages(back.notices[0].values.path)).toEqual(['before the update', 'only in the log']);
});

test('a damaged or unknown restore point changes nothing', async () => {
  const box = await installedHome();
  const target = await box.publish(GOOD_RELEASE);
  const { restorePoint } = await box.update(['--driver', 'git']);
  addMessage(box.at('state.db'), 'since');
  const folder = path.join((await box.json(['restore-points'])).folder, restorePoint);
  fs.appendFileSync(path.join(folder, 'profiles/work/config.yaml'), 'x');
  expect(await box.rollback()).toMatchObject({
    exit: 1,
    error: { code: 'restore_point_damaged', message: expect.stringContaining('work/config.yaml') },
  });
  fs.truncateSync(path.join(folder, 'manifest.json'), 40);
  expect(await box.rollback()).toMatchObject({ error: { code: 'restore_point_damaged' } });
  expect(await box.rollback(['../..'])).toMatchObject({ error: { code: 'restore_point_not_found' } });
  expect([box.head(), box.read('config.yaml')]).toEqual([target, CONFIG.replace('37', '38')]);
  expect(await box.points()).toMatchObject([{ id: restorePoint, damaged: true }]);
});

test("ten automatic points are kept, two with conversations, and always the last update's and your own", async () => {
  const box = await installedHome();
  await box.publish(GOOD_RELEASE);
  const manual = await box.json(['restore-points', 'create']);
  const { restorePoint } = await box.update(['--driver', 'git']);
  const later = [];
  for (let count = 0; count < 12; count++)
    later.unshift((await takePoint(box.ctx, { kind: 'update', scope: 'everything' })).id);
  await prunePoints(box.ctx);

  const points = await box.points();
  expect(points.map(({ id }) => id)).toEqual([...later.slice(0, 10), restorePoint, manual.id]);
  expect(points.filter(({ conversations }) => conversations).map(({ id }) => id)).toEqual([
    later[0],
    later[1],
    restorePoint,
    manual.id,
  ]);
  expect(await box.json(['rollback', later[5], '--dry-run'])).toMatchObject({ exit: 0, hasConversations: false });
  await box.json(['restore-points', 'delete', manual.id, '--yes']);
  expect(box.git('for-each-ref', '--format=%(refname)', 'refs/memdesk')).toBe(`refs/memdesk/${restorePoint}`);
});

test("a rollback to a point from after the update has not undone it, and keeps a later provider's package", async () => {
  const box = await installedHome();
  await box.publish(GOOD_RELEASE);
  await box.update(['--driver', 'git']);
  const { id, health } = await box.json(['restore-points', 'create']);
  expect([health, (await box.rollback([id])).outcome]).toEqual(['good', 'rolled_back']);

  box.write('config.yaml', `${box.read('config.yaml')}memory:\n  provider: mem0\n`);
  box.wheel('mem0ai', '1.0');
  execFileSync('uv', ['pip', 'install', '--python', `${box.directory}/venv/bin/python`, 'mem0ai'], {
    env: box.env,
    stdio: 'pipe',
  });
  expect(await box.rollback()).toMatchObject({ outcome: 'rolled_back', to: box.first });
  expect([box.read('config.yaml'), box.python('-c', 'import mem0ai; print(mem0ai.VERSION)')]).toEqual([
    expect.stringMatching(/_config_version: 37[^]*provider: mem0/),
    '1.0',
  ]);
  expect((await box.rollback()).error.details).toEqual({ why: 'undone' });
});
