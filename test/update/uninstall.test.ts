import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { cancelJobs } from '@/server/services/background/jobs';
import { exportHome } from '@/server/services/install/uninstall/export-home';
import { uninstall } from '@/server/services/install/uninstall/uninstall';
import { setArchive } from '@/server/services/sessions/archive/manage';
import { importSessions } from '@/server/services/sessions/recorded/import-sessions';
import { updateArchives } from '@/server/services/sessions/update-index';
import { inspectProcess } from '@/server/system/process-info';
import { MEMORY, snapshot, testHome } from '../support/home';
import { CLI } from '../support/sandbox';
import { addSessions, chat, runSql } from '../support/state-db';
import { addMessage, codes, HOME_FILES, installedHome, readMessages } from './setup';

function addWrapper(box, name, directory) {
  const file = path.join(box.root, '.local/bin', name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `#!/bin/sh\nexec "${directory}/venv/bin/hermes" "$@"\n`, { mode: 0o755 });
  return file;
}

test('an uninstall exports the data and local work, keeps the home, and needs its phrase', async () => {
  const box = await installedHome({ home: { 'skills/mine/SKILL.md': 'Mine.' } });
  const wrapper = addWrapper(box, 'hermes', box.directory);
  const { pid } = await box.startGateway();
  box.commit('patch.txt');
  box.edit('toolsets.py', 'EDITED = 1\n');
  const { api } = await box.serve();
  const { body: plan } = await api('GET', '/uninstall');
  expect(plan.items.map(({ kind, remove }) => [kind, remove])).toEqual([
    ['code', true],
    ['launcher', true],
    ['data', false],
  ]);
  expect(plan.items.every(({ bytes }) => bytes > 0)).toBe(true);
  expect(await api('POST', '/uninstall', { confirm: 'yes' })).toMatchObject({
    status: 400,
    body: { error: { code: 'confirmation_required' } },
  });
  expect(await api('POST', '/uninstall', { confirm: 'uninstall', full: true })).toMatchObject({ status: 400 });
  expect(await box.json(['uninstall'])).toMatchObject({ exit: 1, error: { code: 'confirmation_required' } });
  expect(await box.json(['uninstall', '--yes', '--export', box.at('export')])).toMatchObject({
    error: { code: 'export_place_invalid' },
  });

  const { body: report } = await api('POST', '/uninstall', { confirm: 'uninstall' });
  expect(report.log).toContain('$ hermes uninstall --yes');
  expect([box.directory, wrapper, box.at(MEMORY)].map(fs.existsSync)).toEqual([false, false, true]);
  expect(inspectProcess(pid)).toBeUndefined();
  const exported = (name) => path.join(report.exportedTo, name);
  expect(fs.readFileSync(exported(`home/${MEMORY}`), 'utf8')).toBe(HOME_FILES[MEMORY]);
  expect(['home/skills/mine/SKILL.md', 'home/profiles/work/config.yaml'].map(exported).map(fs.existsSync)).toEqual([
    true,
    true,
  ]);
  expect(fs.readFileSync(exported('local-work.bundle'), 'latin1')).toMatch(
    /refs\/heads\/main\n.*refs\/heads\/memdesk\/edits-/,
  );
  expect(fs.statSync(report.exportedTo).mode & 0o077).toBe(0);
});

test('--full deletes the home only when that is safe, and does without a broken uninstaller', async () => {
  const box = await installedHome();
  const full = (args = [], env = {}) => box.json(['uninstall', '--full', '--yes', ...args], { env });
  const unsafe = (why) => ({ error: { code: 'uninstall_unsafe', details: { why } } });
  const project = path.join(box.root, 'project');
  fs.mkdirSync(project);
  fs.writeFileSync(path.join(project, 'config.yaml'), '');
  expect(await full(['--home', project, '--install-dir', box.directory])).toMatchObject(unsafe('not_a_home'));
  expect(await full(['--home', box.root, '--install-dir', box.directory])).toMatchObject(unsafe('holds_user_home'));
  expect(await full([], { MEMDESK_HOME: box.at('memdesk') })).toMatchObject(unsafe('holds_our_data'));

  fs.symlinkSync(project, box.at('linked'));
  box.hook('uninstall', 'sys.exit("cannot")');
  const report = await full();
  expect(codes(report.notices)).toEqual(['uninstaller_failed', 'path_lines_left']);
  expect([box.home, path.join(project, 'config.yaml')].map(fs.existsSync)).toEqual([false, true]);
  expect(readMessages(path.join(report.exportedTo, 'home/state.db'))).toEqual(['before the update']);
  expect(fs.readlinkSync(path.join(report.exportedTo, 'home/linked'))).toBe(project);
});

test("Hermes's uninstaller is not run where it would take another install's launcher", async () => {
  const box = await installedHome({ generation: 'pm' });
  const other = addWrapper(box, 'hermes', path.join(box.root, 'other'));
  const report = await box.json(['uninstall', '--yes']);
  expect([report.log, report.removed]).toEqual([[], [box.directory, box.at(`installs/${box.key}`)]]);
  expect(fs.existsSync(other)).toBe(true);
});

test('--full exports whatever it deletes, and will not take one profile to mean them all', async () => {
  const kept = {
    'workspace/essay.md': 'Mine.',
    'state.db.before-restore-1': 'Newer.',
    'skills/a/attachments/uv.lock': 'x',
    'tools/mine.py': 'Not a download.',
    'profiles/work/node/notes.md': 'Nor is this.',
  };
  const rebuilt = { 'cache/big': '', 'node/bin/node': '', 'installs/0a1b/facts.json': '{}' };
  const box = await installedHome({ home: { ...kept, ...rebuilt, 'scripts/run': '' } });
  execFileSync('git', ['init', '-q', box.home]);
  fs.chmodSync(box.at('scripts/run'), 0o755);
  box.write('hermes-agent/.git/info/exclude', '.env\n');
  box.write('hermes-agent/.env', 'KEY=1');
  execFileSync('git', ['init', '-q', path.join(box.directory, 'my-plugin')]);
  box.write('hermes-agent/my-plugin/work.py', 'Unpushed.');
  expect(await box.json(['uninstall', '--full', '--yes', '--home', box.at('profiles/work')])).toMatchObject({
    error: { code: 'uninstall_unsafe', details: { why: 'one_profile' } },
  });

  const { exportedTo } = await box.json(['uninstall', '--full', '--yes']);
  const exported = snapshot(exportedTo);
  expect(exported).toMatchObject({
    ...Object.fromEntries(Object.entries(kept).map(([name, text]) => [`home/${name}`, text])),
    'home/.git/HEAD': expect.any(String),
    'untracked/.env': 'KEY=1',
    'untracked/my-plugin/work.py': 'Unpushed.',
    'untracked/my-plugin/.git/HEAD': expect.any(String),
  });
  expect(Object.keys(exported).filter((name) => /venv|hermes-agent|cache|installs|^home\/node/.test(name))).toEqual([]);
  expect(fs.statSync(path.join(exportedTo, 'home/scripts/run')).mode & 0o100).toBe(0o100);
});

test('the export has imported and archived conversations and facts kept elsewhere, lacks our marker, and can be checked', async () => {
  const box = await installedHome({
    home: { 'config.yaml': 'plugins:\n  hermes-memory-store:\n    db_path: ~/facts.db\n' },
  });
  addMessage(path.join(box.root, 'facts.db'), 'a fact');
  const call = { id: 'one', type: 'function', function: { name: 'terminal', arguments: '{"command":"ls"}' } };
  const messages = [
    { role: 'user', content: '你好' },
    { role: 'assistant', content: 'Looking.', tool_calls: [call] },
  ];
  await importSessions(box.ctx, { profile: 'work', lines: [JSON.stringify({ id: 'kept', title: 'Hi', messages })] });
  box.write('profiles/pruned/config.yaml', '');
  addSessions(box, [chat('old', 'heron')], 'pruned');
  await setArchive(box.ctx, { profile: 'pruned', enabled: true });
  await updateArchives(box.ctx, { profile: 'pruned' });
  runSql(box, 'DELETE FROM messages; DELETE FROM sessions', 'pruned');

  const { exportedTo, error } = await box.json(['uninstall', '--full', '--yes']);
  expect(error).toBeUndefined();
  expect(Object.keys(snapshot(exportedTo)).filter((name) => /in-progress|INCOMPLETE|-wal|-shm/.test(name))).toEqual([]);
  expect(execFileSync('sha256sum', ['-c', 'SHA256SUMS'], { cwd: exportedTo, encoding: 'utf8' })).toContain(
    'home/state.db: OK',
  );
  expect(readMessages(path.join(exportedTo, 'home/elsewhere/memory_store.db'))).toEqual(['a fact']);
  const archived = JSON.parse(fs.readFileSync(path.join(exportedTo, 'conversations/pruned.jsonl'), 'utf8'));
  expect(archived).toMatchObject({ id: 'old', messages: [{ role: 'user', content: 'heron' }] });
  const line = fs.readFileSync(path.join(exportedTo, 'conversations/work.jsonl'), 'utf8');
  expect(JSON.parse(line)).toMatchObject({ id: 'kept', title: 'Hi', messages });
  expect(await importSessions(testHome().ctx, { profile: 'default', lines: [line] })).toMatchObject({
    added: 1,
    messages: 2,
  });
});

test('an export that does not read back as it was written is refused', async () => {
  const box = await installedHome();
  const folder = path.join(box.root, 'export');
  const onProgress = ({ step }) => step === 'verifying' && fs.writeFileSync(path.join(folder, 'home', MEMORY), 'Rot.');
  await expect(exportHome({ ...box.ctx, onProgress }, { folder, conversations: true })).rejects.toMatchObject({
    code: 'export_damaged',
  });
});

test('an uninstall that is cancelled during its export removes nothing, and leaves no half export', async () => {
  const box = await installedHome();
  const exportTo = path.join(box.root, 'export');
  const onProgress = ({ step }) => step === 'copying' && cancelJobs(box.ctx, { kind: 'uninstall' });
  const input = { full: true, conversations: true, exportTo, confirm: 'delete everything' };
  await expect(uninstall({ ...box.ctx, onProgress }, input)).rejects.toMatchObject({ code: 'cancelled' });
  expect([box.directory, box.at(MEMORY), exportTo].map(fs.existsSync)).toEqual([true, true, false]);
});

test('Ctrl-C cancels an export that is waiting for a database', async () => {
  const box = await installedHome();
  const database = new Sqlite(box.at('kanban.db')).exec('CREATE TABLE tasks (title); BEGIN EXCLUSIVE');
  const exportTo = path.join(box.root, 'export');
  const args = [CLI, 'uninstall', '--yes', '--json', '--export', exportTo];
  const child = spawn(process.execPath, args, { env: box.env, stdio: ['ignore', 'pipe', 'ignore'] });
  await expect.poll(() => fs.existsSync(path.join(exportTo, 'home/kanban.db')), { timeout: 60_000 }).toBe(true);
  child.kill('SIGINT');
  expect(await json(child.stdout)).toMatchObject({ error: { code: 'cancelled' } });
  database.close();
  expect([box.directory, exportTo].map(fs.existsSync)).toEqual([true, false]);
});
