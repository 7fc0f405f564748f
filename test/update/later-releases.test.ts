import { expect, test } from 'vitest';
import { GOOD_RELEASE, release } from '../support/hermes-install';
import { CONFIG, installedHome, statuses } from './setup';

test('a release whose source says 0.0.0 takes its version from its tag or its stamp', async () => {
  const box = await installedHome({ generation: 'pm', files: release('0.0.0')[0].files });
  const follow = (channel) =>
    box.write('config.yaml', `${CONFIG}update:\n  installs:\n    "${box.key}":\n      channel: ${channel}\n`);
  const tag = (name) => box.git('-C', box.remote, 'tag', name, 'main');
  const versions = async () => {
    const { install, comparison } = await box.json(['update', '--check']);
    return [install.version, comparison.version];
  };
  expect(await versions()).toEqual([undefined, undefined]);

  box.write('hermes-agent/.git/info/exclude', 'install-stamp.json\n');
  box.edit('install-stamp.json', JSON.stringify({ commit: box.first, baseVersion: '0.21.6' }));
  await box.publish([{ message: 'Release', files: { notes: '1' } }]);
  ['v0.22.0', 'v2026.10.1'].forEach(tag);
  await box.publish([{ message: 'Canary', files: { notes: '2' } }]);
  tag('v0.22.0+canary.20261201T090000Z');
  follow('canary');
  expect(await versions()).toEqual(['0.21.6', '0.22.0+canary.20261201T090000Z']);

  follow('stable');
  box.hook('fetched', 'TARGET = "v0.22.0"');
  expect(await box.update()).toMatchObject({ outcome: 'updated', fromVersion: '0.21.6', toVersion: '0.22.0' });
  box.commit('patch.txt');
  expect((await versions())[0]).toBe('0.22.0+1');
});

test('what a receipt leaves to the user makes the update partial', async () => {
  const box = await installedHome();
  await box.publish(GOOD_RELEASE);
  const action = { step: 'autostash', reason: 'Run git stash apply' };
  box.hook('restart', `write_receipt("partial", user_action=${JSON.stringify(action)}); sys.exit(1)`);
  const run = await box.update();
  expect(run).toMatchObject({ outcome: 'updated', partial: true, notices: [{ values: action }] });
  expect(statuses(run.steps).code).toBe('warning');
});

test('files that only the newer release ignores do not block an update after a rollback', async () => {
  const box = await installedHome();
  await box.publish(release('0.20.4', { '.gitignore': 'venv/\n__pycache__/\n*.stamp\nweb/dist/\n' }));
  await box.update();
  for (const name of ['[build] one.stamp', 'web/dist/index.html']) box.write(`hermes-agent/${name}`, '');
  await box.rollback();
  expect(await box.json(['update', '--check'])).toMatchObject({ status: 'available', uncommitted: [] });
  box.edit('mine.stamp', '');
  expect(await box.json(['update', '--check'])).toMatchObject({ status: 'blocked', uncommitted: ['mine.stamp'] });
});
