import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { GOOD_RELEASE } from '../support/hermes-install';
import { snapshot, testHome } from '../support/home';
import { installedHome } from './setup';

test('a check reports what would come, and changes not a byte of the home or the repository', async () => {
  const box = await installedHome();
  const target = await box.publish(GOOD_RELEASE);
  const { pid } = await box.startGateway();
  const before = snapshot(box.home);
  const check = await box.json(['update', '--check']);
  expect(check).toMatchObject({
    exit: 0,
    status: 'available',
    from: box.first,
    to: target,
    install: { method: 'git', generation: 'venv', version: '0.20.3' },
    target: { kind: 'branch', name: 'main' },
    comparison: { version: '0.20.4', incomingCount: 3, changedFileCount: 3, localCount: 0 },
    gateways: [{ profile: 'default', pid }],
  });
  expect(check.comparison.incoming[0].subject).toBe('Release 0.20.4');
  expect(snapshot(box.home)).toEqual(before);
});

test('bad input ends in a clear message, with the install as it was and no restore point', async () => {
  const box = await installedHome();
  await box.publish(GOOD_RELEASE);
  const expectStopped = async (args, code, text, outcome = 'refused') => {
    const run = await box.json(['update', ...args]);
    expect(run).toMatchObject({
      exit: 1,
      outcome,
      restorePoint: null,
      error: { code, message: expect.stringContaining(text) },
    });
    expect(box.head()).toBe(box.first);
    return run;
  };
  await expectStopped([], 'confirmation_required', '--yes');
  await expectStopped(['--yes', '--branch=--upload-pack=touch x'], 'invalid_branch', 'not a branch name');
  await expectStopped(['--yes', '--branch', '$(touch${IFS}x)'], 'branch_not_found', '$(touch');
  expect(fs.existsSync(path.join(box.directory, 'x'))).toBe(false);

  box.edit('toolsets.py', 'MINE = 1\n');
  box.edit('笔记.txt', 'notes');
  await expectStopped(['--yes'], 'dirty_checkout', 'toolsets.py, 笔记.txt');
  box.git('stash', '--include-untracked');

  box.write('.hermes-update-in-progress', `${process.pid}\n${Math.floor(Date.now() / 1000)}\n`);
  await expectStopped(['--yes'], 'update_running', `pid ${process.pid}`);
  box.write('.hermes-update-in-progress', `${process.pid}\n1000\n`);

  box.git('remote', 'set-url', 'origin', path.join(box.root, 'gone.git'));
  await expectStopped(['--yes'], 'remote_unreachable', 'gone.git', 'failed');
  const server = http.createServer((_request, response) =>
    response.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  box.git('remote', 'set-url', 'origin', `http://127.0.0.1:${server.address().port}/hermes.git`);
  await expectStopped(['--yes'], 'remote_needs_login', 'credentials', 'failed');
  box.git('remote', 'set-url', 'origin', `http://me:opensesame@127.0.0.1:${server.address().port}/hermes.git`);
  expect((await expectStopped(['--yes'], 'remote_needs_login', 'credentials', 'failed')).printed).not.toContain(
    'opensesame',
  );
  expect(await box.points()).toEqual([]);
});

test('when the restore point fails nothing else starts, and one without conversations is offered', async () => {
  const box = await installedHome();
  await box.publish(GOOD_RELEASE);
  box.write('state.db', 'this is no database '.repeat(100));
  expect(await box.update()).toMatchObject({
    outcome: 'failed',
    restorePoint: null,
    error: { code: 'database_copy_failed' },
  });

  const { bavail, bsize } = fs.statfsSync(box.root);
  fs.truncateSync(box.at('state.db'), bavail * bsize * 2);
  const short = await box.update();
  expect(short).toMatchObject({
    outcome: 'refused',
    error: { code: 'not_enough_space', message: expect.stringContaining('--no-conversations') },
  });
  expect([box.head(), await box.points()]).toEqual([box.first, []]);
  expect(await box.update(['--no-conversations'])).toMatchObject({ outcome: 'updated' });
  expect(await box.points()).toMatchObject([{ conversations: false }]);
});

test('a managed install gets its own command', async () => {
  for (const [files, command] of [
    [{ 'hermes-agent/hermes_cli/main.py': '', 'hermes-agent/.install_method': 'nix\n' }, 'nix profile upgrade'],
    [{ '.install_method': 'docker' }, 'docker pull'],
    [{ 'hermes-agent/hermes_cli/main.py': '', '.managed': '' }, 'nixos-rebuild'],
    [{ 'hermes-agent/hermes_cli/main.py': '' }, 'not a git checkout'],
  ]) {
    const result = await testHome(files).cli(['update', '--yes', '--json']);
    expect(result.json()).toMatchObject({
      outcome: 'refused',
      error: { code: 'install_managed', message: expect.stringContaining(command) },
    });
  }
});

test('with --home, an install outside it is changed only when --install-dir names it', async () => {
  const box = await installedHome({ directory: ({ root }) => path.join(root, 'my code') });
  const target = await box.publish(GOOD_RELEASE);
  const wrapper = path.join(box.root, '.local/bin/hermes');
  fs.mkdirSync(path.dirname(wrapper), { recursive: true });
  fs.writeFileSync(wrapper, `#!/bin/sh\nexec "${box.directory}/venv/bin/hermes" "$@"\n`, { mode: 0o755 });
  const home = ['--home', box.home];
  const refusal = { exit: 1, error: { code: 'install_not_named' } };
  expect(await box.update(home)).toMatchObject(refusal);
  expect(await box.json(['uninstall', '--yes', ...home])).toMatchObject(refusal);
  expect(await box.update([...home, '--install-dir', box.root])).toMatchObject({ error: { code: 'not_an_install' } });
  expect(await box.update([...home, '--install-dir', 'my code'])).toMatchObject({ outcome: 'updated', to: target });
  expect((await box.cli(['update', 'status', ...home, '--install-dir', 'my code'])).stdout).toContain(
    `"memdesk --home ${box.home} rollback --install-dir 'my code'" undoes it`,
  );
  expect(await box.rollback(home)).toMatchObject(refusal);
  expect(box.head()).toBe(target);
});

test('a flat install is refused until git ignores its data, and then keeps it', async () => {
  const box = await installedHome();
  const target = await box.publish(GOOD_RELEASE);
  const flat = ['--home', box.directory, '--driver', 'git'];
  fs.renameSync(box.at('state.db'), path.join(box.directory, 'state.db'));
  expect(await box.update(flat)).toMatchObject({
    outcome: 'refused',
    error: { code: 'flat_install', message: expect.stringContaining('state.db') },
  });

  box.edit('.git/info/exclude', 'state.db*\n');
  const bytes = fs.readFileSync(path.join(box.directory, 'state.db'));
  expect(await box.update(flat)).toMatchObject({ outcome: 'updated', to: target });
  await box.publish([{ message: 'Again', files: { 'README.md': 'Again.\n' } }]);
  expect(await box.update(flat)).toMatchObject({ outcome: 'updated' });
  expect(await box.rollback(flat.slice(0, 2))).toMatchObject({ outcome: 'rolled_back', to: target });
  expect(fs.readFileSync(path.join(box.directory, 'state.db'))).toEqual(bytes);
  expect(
    (await box.json(['restore-points', ...flat.slice(0, 2)])).points.filter((point) => point.conversations),
  ).toHaveLength(2);
  expect(await box.json(['uninstall', '--yes', ...flat.slice(0, 2)])).toMatchObject({
    error: { code: 'uninstall_unsafe' },
  });
});

test('a copy of a home is not updated through a launcher that runs the original', async () => {
  const box = await installedHome();
  await box.publish(GOOD_RELEASE);
  const copy = path.join(box.root, 'copy');
  fs.cpSync(box.home, copy, { recursive: true, verbatimSymlinks: true });
  const before = snapshot(box.home);
  expect(await box.update(['--home', copy])).toMatchObject({ outcome: 'refused', error: { code: 'launcher_missing' } });
  expect(snapshot(box.home)).toEqual(before);
});
