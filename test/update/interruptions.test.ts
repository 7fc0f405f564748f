import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { inspectProcess } from '@/server/system/process-info';
import { GOOD_RELEASE, killAfterStarting } from '../support/hermes-install';
import { codes, CONFIG, installedHome, statuses } from './setup';

const KILL_BOTH = 'os.kill(os.getppid(), 9); os.kill(os.getpid(), 9)';

function expectAsBefore(box) {
  expect([box.head(), box.git('branch', '--show-current'), box.git('status', '--porcelain')]).toEqual([
    box.first,
    'main',
    '',
  ]);
  expect(box.hermes('--version')).toContain('0.20.3');
  expect([box.read('config.yaml'), box.gateway()?.version]).toEqual([CONFIG, '0.20.3']);
}

test('after a kill in any step of the git driver, the install works or one rollback repairs it', async () => {
  const box = await installedHome();
  await box.publish(GOOD_RELEASE);
  await box.startGateway();
  const killed = (pattern) => box.update(['--driver', 'git'], { env: killAfterStarting(pattern) });

  const early = await killed('update-ref refs/memdesk');
  expect(early).toMatchObject({
    exit: 1,
    outcome: 'failed',
    state: 'done',
    restorePoint: null,
    error: { code: 'update_interrupted' },
  });
  expect([statuses(early.steps).restore_point, await box.points()]).toEqual(['failed', []]);
  expectAsBefore(box);

  for (const [step, pattern] of Object.entries({
    code: ' checkout ',
    syntax: 'dont_inherit',
    dependencies: 'pip install',
    config: 'config migrate',
    restart: 'gateway restart',
  })) {
    const run = await killed(pattern);
    expect([run.state, statuses(run.steps)[step]]).toEqual(['interrupted', 'failed']);
    expect(await box.rollback()).toMatchObject({ exit: 0, outcome: 'rolled_back' });
    expectAsBefore(box);
  }
});

test("after a kill in any part of Hermes's updater, one rollback repairs the install", async () => {
  const box = await installedHome();
  await box.publish(GOOD_RELEASE);
  await box.startGateway();
  for (const moment of ['fetched', 'pulled', 'dependencies', 'restart']) {
    box.hook(moment, KILL_BOTH);
    expect(await box.update()).toMatchObject({ exit: 1, state: 'interrupted' });
    fs.rmSync(box.at('stand-in-hooks'), { recursive: true });
    expect(await box.rollback()).toMatchObject({ exit: 0, outcome: 'rolled_back' });
    expectAsBefore(box);
  }
});

test('a half-written checkout with a stale lock is repaired, and a killed rollback is run again', async () => {
  const box = await installedHome();
  await box.publish([...GOOD_RELEASE, { message: 'Add a module', files: { 'added.py': 'X = 1\n' } }]);
  await box.startGateway();
  await box.update(['--driver', 'git'], { env: killAfterStarting(' checkout ') });
  box.edit('.git/index.lock', '');
  box.edit('added.py', 'X =');
  fs.rmSync(path.join(box.directory, 'hermes_cli/main.py'));

  expect(await box.rollback([], { env: killAfterStarting('pip install') })).toMatchObject({
    exit: 1,
    state: 'interrupted',
  });
  expect(await box.rollback()).toMatchObject({ exit: 0, outcome: 'rolled_back' });
  expectAsBefore(box);
});

test('an updater that dies between pull and restart leaves a run that can be finished', async () => {
  const box = await installedHome();
  const target = await box.publish(GOOD_RELEASE);
  await box.startGateway();
  box.hook('pulled', 'os.kill(os.getpid(), 9)');
  const run = await box.update();
  expect(run).toMatchObject({ exit: 1, outcome: 'failed', state: 'interrupted', to: target });
  expect(await box.update()).toMatchObject({ outcome: 'refused', error: { code: 'update_unfinished' } });
  expect(await box.json(['restore-points', 'delete', run.restorePoint, '--yes'])).toMatchObject({
    error: { code: 'restore_point_needed' },
  });

  const finished = await box.json(['update', 'finish', '--yes']);
  expect(finished).toMatchObject({
    exit: 0,
    outcome: 'updated',
    from: box.first,
    to: target,
    restorePoint: run.restorePoint,
  });
  expect([box.gateway().version, box.read('config.yaml')]).toEqual(['0.20.4', CONFIG.replace('37', '38')]);
  expect((await box.json(['update', 'history'])).runs.map(({ state }) => state)).toEqual(['done', 'done']);
});

test('an updater that outlives its run is ended before the rollback', async () => {
  const box = await installedHome();
  await box.publish(GOOD_RELEASE);
  box.hook(
    'pulled',
    'time.sleep(1); (ROOT / "orphan").write_text(str(os.getpid())); os.kill(os.getppid(), 9); time.sleep(300)',
  );
  await box.update();
  expect(inspectProcess(Number(box.read('orphan')))).toBeDefined();
  expect(await box.rollback()).toMatchObject({ outcome: 'rolled_back', to: box.first });
  expect(inspectProcess(Number(box.read('orphan')))).toBeUndefined();
});

test('a run survives its server, refuses a second one, and is found by the next server', async () => {
  const box = await installedHome();
  const target = await box.publish(GOOD_RELEASE);
  box.hook('dependencies', 'while not (ROOT / "go-on").exists(): time.sleep(0.05)');
  const first = await box.serve();
  const { body: started } = await first.api('POST', '/update', {});
  const stepsAt = async (server) => statuses((await server.api('GET', `/update/runs/${started.id}`)).body.steps);
  await expect.poll(() => stepsAt(first)).toMatchObject({ code: 'ok', dependencies: 'running' });
  for (const route of ['/update', '/rollback', '/restore-points']) {
    expect(await first.api('POST', route, {})).toMatchObject({
      status: 409,
      body: { error: { code: 'update_running' } },
    });
  }
  await first.stop('SIGKILL');

  const second = await box.serve();
  expect((await second.api('GET', '/update')).body.runs).toMatchObject([{ id: started.id, state: 'running' }]);
  box.write('go-on', '');
  const followed = await box.json(['update', 'status']);
  expect([followed.outcome, followed.to, codes(followed.notices)]).toEqual(['updated', target, []]);
  expect((await second.api('GET', '/rollback')).body.code).toMatchObject({ from: target, to: box.first });
});
