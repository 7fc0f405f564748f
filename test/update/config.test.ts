import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { defaultsFile, GOOD_RELEASE, release } from '../support/hermes-install';
import { snapshot } from '../support/home';
import { CLI } from '../support/sandbox';
import { API_KEY, codes, CONFIG, installedHome } from './setup';

const keys = (options) => options.map(({ key }) => key);

test('after an update the new options are offered, and only what is set is written', async () => {
  const box = await installedHome();
  await box.publish(GOOD_RELEASE);
  await box.update(['--driver', 'git']);
  const before = snapshot(box.home);
  const check = await box.json(['config', 'check']);
  expect(snapshot(box.home)).toEqual(before);
  expect(check).toMatchObject({
    version: 38,
    latest: 38,
    behind: false,
    overridden: [{ key: 'model.default', value: '"small"' }],
  });
  expect(keys(check.new)).toEqual([
    'memory.prefetch_spill_enabled',
    'agent.restart_after_turn_timeout',
    'display.memory_notifications',
  ]);
  expect(check.changed).toMatchObject([{ key: 'agent.max_turns', previousDefault: '60', default: '90' }]);

  const migrate = (...args) => box.json(['config', 'migrate', '--yes', ...args]);
  expect(await migrate('--set', 'agent.restart_after_turn_timeout=soon')).toMatchObject({
    error: { code: 'config_option_invalid' },
  });
  expect(await migrate('--set', 'no.such=1')).toMatchObject({ error: { code: 'config_option_unknown' } });
  const { config } = await migrate(
    '--set',
    'agent.restart_after_turn_timeout=60',
    '--skip',
    'display.memory_notifications',
  );
  expect(box.read('config.yaml')).toBe(`${CONFIG.replace('37', '38')}agent:\n  restart_after_turn_timeout: 60\n`);
  expect([keys(config.new), keys(config.skipped)]).toEqual([
    ['memory.prefetch_spill_enabled'],
    ['display.memory_notifications'],
  ]);
  expect((await box.cli(['config', 'migrate'])).stdout).toMatch(/Skipped:\n.*display.memory_notifications/);

  const answer = (typed) =>
    spawnSync(
      'python3',
      ['test/support/at-terminal.py', '[false]:', typed, process.execPath, CLI, 'config', 'migrate'],
      {
        env: box.env,
      },
    );
  const stillNew = async () => keys((await box.json(['config', 'check'])).new);
  expect([answer('\x04').status, await stillNew()]).toEqual([0, ['memory.prefetch_spill_enabled']]);
  expect([answer('-\r').status, await stillNew()]).toEqual([0, []]);
});

test('a migration keeps comments and writes no dump of defaults', async () => {
  const box = await installedHome({
    home: { 'config.yaml': `${CONFIG}old_name: 5\nvoice:\n  api_key: spoken-secret\n` },
  });
  const many = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`option_${index}`, index]));
  await box.publish(release('0.20.4', defaultsFile(38, { tools: many })));
  box.git('pull', '--quiet');
  box.hook(
    'migrated',
    `(HOME / "config.yaml").write_text(json.dumps({**DEFAULT_CONFIG, "model": {"default": "small"}, "new_name": 5, "voice": {"api_key": "spoken-secret"}}))
(HOME / ".env").write_text("RENAMED_KEY=${API_KEY}\\n")`,
  );
  expect(await box.json(['config', 'check'])).toMatchObject({
    version: 37,
    latest: 38,
    behind: true,
    new: { length: 40 },
  });
  expect(await box.json(['config', 'migrate'])).toMatchObject({ exit: 1, error: { code: 'confirmation_required' } });
  const mistyped = await box.json(['config', 'migrate', '--yes', '--set', 'no.such=1']);
  expect([mistyped.error.code, await box.points()]).toEqual(['config_option_unknown', []]);

  const report = await box.json(['config', 'migrate', '--yes']);
  expect(codes(report.notices)).toEqual(['comments_restored', 'defaults_removed']);
  expect(box.read('config.yaml')).toBe(
    '# Mine. Keep this note.\n_config_version: 38\nmodel:\n  default: small  # cheap\nvoice:\n  api_key: spoken-secret\nnew_name: 5\n',
  );
  expect(report.diffs.map(({ file }) => file)).toEqual(['config.yaml', '.env']);
  expect(report.printed).not.toMatch(new RegExp(`spoken-secret|${API_KEY}`));
  expect(await box.points()).toMatchObject([{ id: report.restorePoint, kind: 'migration' }]);
});

test('a config that does not parse is an error, and nothing is run or changed', async () => {
  const box = await installedHome();
  await box.publish(GOOD_RELEASE);
  for (const text of ['model: [unclosed\n', '- a list\n']) {
    box.write('config.yaml', text);
    const before = snapshot(box.home);
    for (const args of [
      ['config', 'check'],
      ['config', 'migrate', '--yes'],
      ['update', '--yes'],
    ]) {
      expect(await box.json(args)).toMatchObject({ exit: 1, error: { code: 'config_invalid' } });
    }
    expect(snapshot(box.home)).toEqual(before);
  }
  expect(codes((await box.update(['--driver', 'git'])).notices)).toEqual(['config_unreadable']);
  expect(box.read('config.yaml')).toBe('- a list\n');
  box.write('config.yaml', '_config_version: 9\n');
  expect(await box.json(['config', 'migrate', '--yes'])).toMatchObject({ error: { code: 'config_too_old' } });
});
