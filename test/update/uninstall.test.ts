import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { inspectProcess } from '@/server/system/process-info';
import { MEMORY, snapshot } from '../support/home';
import { codes, HOME_FILES, installedHome, readMessages } from './setup';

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
