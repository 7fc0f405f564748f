import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { BROKEN_RELEASE, GOOD_RELEASE, release } from '../support/hermes-install';
import { MEMORY, store } from '../support/home';
import { addMessage, API_KEY, codes, CONFIG, installedHome, readMessages, statuses } from './setup';

const ALL_OK = { restore_point: 'ok', code: 'ok', syntax: 'ok', dependencies: 'ok', config: 'ok', restart: 'ok' };

describe.each(['hermes', 'git'])('the %s driver', (driver) => {
  test('updates in six steps, and a rollback undoes it while keeping what was written since', async () => {
    const box = await installedHome({ installer: driver === 'git' ? 'pip' : 'uv' });
    for (const [name, version] of [
      ['tinydep', '1.0'],
      ['tinydep', '2.0'],
      ['newdep', '1.0'],
    ])
      box.wheel(name, version);
    box.python('-m', 'pip', 'install', 'tinydep==1.0');
    const target = await box.publish([
      ...GOOD_RELEASE,
      ...release('0.20.5', { 'requires.txt': 'tinydep>=2\nnewdep\n' }),
    ]);
    const before = [await box.startGateway(), await box.startGateway('work')];

    const run = await box.update(['--driver', driver]);
    expect(run).toMatchObject({ exit: 0, outcome: 'updated', from: box.first, to: target, notices: [] });
    expect(statuses(run.steps)).toEqual(ALL_OK);
    expect(run.printed.match(/^\[\d|✓ done$/gm)).toEqual([1, 2, 3, 4, 5, 6].flatMap((step) => [`[${step}`, '✓ done']));
    expect(box.python('-c', 'import tinydep, newdep; print(tinydep.VERSION)')).toBe('2.0');
    expect(box.read('config.yaml')).toBe(CONFIG.replace('37', '38'));
    expect(run.diffs.map(({ profile }) => profile)).toEqual(['default', 'work']);
    for (const [index, profile] of ['default', 'work'].entries()) {
      expect(box.gateway(profile).version).toBe('0.20.5');
      expect(box.gateway(profile).pid).not.toBe(before[index].pid);
    }
    expect(await box.update(['--driver', driver])).toMatchObject({
      exit: 0,
      outcome: 'up_to_date',
      restorePoint: null,
    });
    expect(await box.points()).toHaveLength(1);

    box.write(MEMORY, store('Learned after the update.'));
    addMessage(box.at('state.db'), 'after the update');
    const back = await box.rollback();
    expect(back).toMatchObject({
      exit: 0,
      outcome: 'rolled_back',
      to: box.first,
      restorePoint: run.restorePoint,
      notices: [],
    });
    expect([box.head(), box.git('branch', '--show-current'), box.git('status', '--porcelain')]).toEqual([
      box.first,
      'main',
      '',
    ]);
    expect(box.python('-c', 'import tinydep, importlib.util as u; print(tinydep.VERSION, u.find_spec("newdep"))')).toBe(
      '1.0 None',
    );
    expect([box.read('config.yaml'), box.read(MEMORY)]).toEqual([CONFIG, 'Learned after the update.']);
    expect(readMessages(box.at('state.db'))).toEqual(['before the update', 'after the update']);
    expect([box.gateway().version, box.gateway('work').version]).toEqual(['0.20.3', '0.20.3']);
    expect(await box.rollback()).toMatchObject({ exit: 1, error: { code: 'nothing_to_roll_back' } });
    expect(fs.existsSync(box.at('.hermes-update-in-progress'))).toBe(false);
  });

  test('rolls back by itself when a release does not compile, install or import', async () => {
    const box = await installedHome();
    await box.publish(release('0.21.1', { 'run_agent.py': 'def broken(:\n' }), 'syntax');
    await box.publish(release('0.21.2', { 'requires.txt': 'no-such-package\n' }), 'packages');
    await box.publish(BROKEN_RELEASE, 'imports');
    const before = await box.startGateway();
    for (const [branch, step, code] of [
      ['syntax', 'syntax', 'syntax_check_failed'],
      ['packages', 'dependencies', 'dependencies_failed'],
      ['imports', 'dependencies', 'import_probe_failed'],
    ]) {
      const run = await box.update(['--driver', driver, '--branch', branch]);
      expect(run).toMatchObject({ exit: 1, outcome: 'rolled_back', to: box.first, error: { code } });
      expect(statuses(run.steps)[step]).toBe('failed');
      expect([box.head(), box.git('branch', '--show-current'), box.git('status', '--porcelain')]).toEqual([
        box.first,
        'main',
        '',
      ]);
      expect([box.read('config.yaml'), box.gateway().version]).toEqual([CONFIG, '0.20.3']);
      expect(box.hermes('--version')).toContain('0.20.3');
    }
    // The git driver never lets the gateway near the new code, so it has no need to restart it.
    expect(box.gateway().pid === before.pid).toBe(driver === 'git');
  });

  test('keeps local commits on main and on a parked branch', async () => {
    const box = await installedHome();
    const onMain = box.commit('patch.txt');
    box.git('checkout', '--quiet', '-b', 'experiment');
    const parked = box.commit('idea.txt');
    const target = await box.publish(GOOD_RELEASE);

    const check = await box.json(['update', '--check']);
    expect(check.comparison).toMatchObject({ relation: 'diverged', localCount: 2, incomingCount: 3 });
    expect(codes(check.notices)).toEqual(expect.arrayContaining(['parked_branch', 'local_commits']));
    const run = await box.update(['--driver', driver]);
    expect(run).toMatchObject({ outcome: 'updated', from: parked, to: target });
    expect([box.git('branch', '--show-current'), box.git('rev-parse', 'experiment')]).toEqual(['main', parked]);
    expect(box.git('rev-parse', run.notices.find(({ code }) => code === 'commits_kept').values.branch)).toBe(onMain);

    await box.rollback();
    expect([box.git('branch', '--show-current'), box.head()]).toEqual(['experiment', parked]);
  });
});

test('the git driver skips what needs a launcher when there is none, and takes uv from PATH', async () => {
  const box = await installedHome();
  await box.publish(GOOD_RELEASE);
  fs.rmSync(path.join(box.directory, 'venv/bin/hermes'));
  const uv = path.join(box.root, 'bin', 'uv');
  fs.mkdirSync(path.dirname(uv));
  fs.writeFileSync(uv, `#!/bin/sh\necho "uv $* into $VIRTUAL_ENV with ${API_KEY}"\n`, { mode: 0o755 });
  expect(await box.update()).toMatchObject({ exit: 1, outcome: 'refused', error: { code: 'launcher_missing' } });

  const run = await box.update(['--driver', 'git'], { env: { PATH: `${path.dirname(uv)}:${box.env.PATH}` } });
  expect(statuses(run.steps)).toEqual({ ...ALL_OK, config: 'skipped', restart: 'skipped' });
  expect(run.steps[3].log).toContain(`uv pip install -e .[all] into ${box.directory}/venv with [secret]`);
  expect(codes(run.notices)).toEqual(['config_behind', 'config_behind']);
  expect(run.printed).not.toContain(API_KEY);
  expect(box.read('config.yaml')).toBe(CONFIG);
});

test('a shallow clone is updated, and an unrelated history is named and not counted', async () => {
  const box = await installedHome();
  await box.publish(release('0.20.4'));
  box.git('fetch', '--quiet');
  box.git('reset', '--quiet', '--hard', 'origin/main');
  fs.writeFileSync(path.join(box.directory, '.git/shallow'), `${box.head()}\n`);
  const target = await box.publish(release('0.20.5'));
  expect(await box.update(['--driver', 'git'])).toMatchObject({ outcome: 'updated', to: target });

  fs.rmSync(path.join(box.directory, '.git/shallow'), { force: true });
  const files = Object.fromEntries(
    box
      .git('ls-files')
      .split('\n')
      .map((name) => [name, fs.readFileSync(path.join(box.directory, name), 'utf8')]),
  );
  await box.publish([{ message: 'Start again', files }], 'rewritten', null);
  box.git('-C', box.remote, 'branch', '--force', 'main', 'rewritten');
  const { stdout } = await box.cli(['update', '--check']);
  expect(stdout).toContain('unrelated histories');
  expect(stdout).not.toMatch(/\d+ new commit|Local only/);
  expect(codes((await box.update(['--driver', 'git'])).notices)).toEqual(['unrelated_history', 'commits_kept']);
  expect(box.git('branch', '--contains', target)).toContain('memdesk/local-');
});
