import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { defaultsFile, GOOD_RELEASE, PM_FILES, release } from '../support/hermes-install';
import { MEMORY } from '../support/home';
import { addMessage, API_KEY, codes, CONFIG, installedHome, JOBS, readMessages, statuses } from './setup';

test('an install whose dependencies were left incomplete is not up to date', async () => {
  const box = await installedHome({ installer: 'pip' });
  box.edit('.update-incomplete', '');
  const check = await box.json(['update', '--check']);
  expect([check.status, codes(check.notices)]).toEqual([
    'available',
    expect.arrayContaining(['dependencies_incomplete']),
  ]);
  const run = await box.update();
  expect(run.steps[3].log).toContain('$ pip install -e .[all]');
  expect(fs.existsSync(path.join(box.directory, '.update-incomplete'))).toBe(false);

  await box.publish(GOOD_RELEASE);
  box.hook('dependencies', 'os._exit(0)');
  expect(await box.update()).toMatchObject({
    outcome: 'rolled_back',
    error: { code: 'dependencies_failed' },
    to: box.first,
  });
});

test('exit code 0 is not taken for health: what was harmed is named, each with its fix', async () => {
  const provider = 'memory:\n  provider: mem0\n';
  const box = await installedHome({
    home: { 'config.yaml': CONFIG + provider, 'profiles/work/config.yaml': provider },
  });
  box.wheel('mem0ai', '1.0');
  box.python('-m', 'pip', 'install', 'mem0ai');
  await box.publish(GOOD_RELEASE);
  const before = await box.startGateway();
  box.hook(
    'restart',
    `print("token ${API_KEY}")
(ROOT / "cron/jobs.json").write_text('{"jobs": []}')
(ROOT / "${MEMORY}").write_text("Backups run at 02:00.")
(ROOT / "profiles/work/config.yaml").write_text("_config_version: 38\\n")
(ROOT / "state.db").write_text("overwritten " * 500)
for found in SOURCE.glob("venv/lib/*/site-packages/mem0ai-*"): shutil.rmtree(found)
os._exit(0)`,
  );
  const run = await box.update();
  expect([run.outcome, statuses(run.steps).restart]).toEqual(['updated', 'warning']);
  expect(codes(run.notices).sort()).toEqual([
    'database_damaged',
    'gateway_stale',
    'memory_changed',
    'provider_changed',
    'provider_package_missing',
    'records_lost',
  ]);
  expect(run.printed).not.toContain(API_KEY);

  const restore = (file) => box.json(['restore-points', 'restore', run.restorePoint, file, '--yes']);
  expect(await restore('cron/jobs.json')).toMatchObject({ changed: true });
  expect(box.read('cron/jobs.json')).toBe(JOBS);
  expect(await restore('state.db')).toMatchObject({ error: { code: 'database_in_use' } });
  expect(box.gateway().pid).toBe(before.pid);
  expect(await box.json(['update', 'restart', '--yes'])).toMatchObject({ exit: 0, notices: [] });
  expect(box.gateway().version).toBe('0.20.4');
});

test('an updater that refuses, fails or does nothing is reported as such', async () => {
  const box = await installedHome();
  await box.publish(GOOD_RELEASE);
  box.hook('update', 'print("Not on this machine"); sys.exit(2)');
  expect(await box.update()).toMatchObject({
    outcome: 'refused',
    restorePoint: null,
    error: { message: expect.stringContaining('Not on this machine') },
  });
  expect(await box.points()).toEqual([]);
  for (const exit of [1, 0]) {
    box.hook('update', `sys.exit(${exit})`);
    expect(await box.update()).toMatchObject({
      exit: 1,
      outcome: 'failed',
      state: 'done',
      to: box.first,
      error: { code: 'updater_failed' },
    });
  }
});

test('the newer generation follows its channel, is proven by commit, and rolls back through its own manager', async () => {
  const box = await installedHome({ generation: 'pm' });
  box.write('config.yaml', `${CONFIG}update:\n  installs:\n    "${box.key}":\n      channel: stable\n`);
  const tag = (name) => box.git('-C', box.remote, 'tag', '-a', '-m', name, name, 'main');
  tag('v0.9.0');
  const stable = await box.publish(GOOD_RELEASE);
  tag('v0.20.4');
  await box.publish(release('0.20.5'));
  ['v0.20.5-canary.20261201', 'v2026.8.3'].forEach(tag);
  box.git('checkout', '--quiet', '--detach');
  box.hook('fetched', 'TARGET = "v0.20.4"');
  box.hook(
    'restart',
    'import functools; write_receipt = functools.partial(write_receipt, followups=[{"step": "web_build", "reason": "npm failed"}])',
  );
  await box.startGateway();

  expect(await box.update(['--driver', 'git'])).toMatchObject({
    outcome: 'refused',
    error: { code: 'driver_unsupported' },
  });
  const run = await box.update();
  expect(run).toMatchObject({ outcome: 'updated', to: stable, target: { kind: 'channel', name: 'stable' } });
  expect(run.notices).toMatchObject([{ code: 'updater_followup', values: { step: 'web_build' } }]);
  expect(box.gateway().code_sha).toBe(stable);
  expect(await box.update()).toMatchObject({ outcome: 'up_to_date' });

  const back = await box.rollback();
  expect(back.steps[3].log).toContain('$ python -m pm.cli install');
  expect([back.outcome, box.git('branch', '--show-current'), box.gateway().code_sha]).toEqual([
    'rolled_back',
    '',
    box.first,
  ]);
});

test('going back over the change of generation makes the venv again, and restores a state.db that is too new', async () => {
  const box = await installedHome();
  await box.publish(release('0.23.0', { ...PM_FILES, ...defaultsFile(52) }));
  expect(await box.update(['--driver', 'git'])).toMatchObject({
    outcome: 'refused',
    to: box.first,
    error: { code: 'driver_unsupported' },
  });
  expect(await box.update()).toMatchObject({ outcome: 'updated' });
  expect(fs.existsSync(path.join(box.directory, 'venv'))).toBe(false);
  await box.startGateway();
  addMessage(box.at('state.db'), 'written by the new gateway');

  const plan = await box.json(['rollback', '--dry-run']);
  expect([plan.databases, codes(plan.notices)]).toEqual([
    [{ profile: 'default', required: true }],
    ['generation_crossed', 'database_too_new'],
  ]);
  const back = await box.rollback();
  expect([back.outcome, box.gateway().version]).toEqual(['rolled_back', '0.20.3']);
  expect(readMessages(box.at('state.db'))).toEqual(['before the update']);
  expect(readMessages(back.notices.find(({ code }) => code === 'database_kept').values.path)).toHaveLength(2);
  expect(box.python('-c', 'import hermes_cli; print(hermes_cli.__version__)')).toBe('0.20.3');
});
