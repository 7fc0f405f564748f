import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { MEMORY, store, testHome } from '../support/home';
import { calling } from '../support/real-hermes';
import { addRealInstall, EARLIER_VERSION, HERMES_VERSION } from '../support/real-install';
import { codes, statuses } from '../update/setup';

vi.setConfig({ testTimeout: 900_000 });

const ENTRIES = store('Backups run at 02:00.', '用户喜欢简短的回答。');

async function realHome(version = undefined) {
  const home = testHome({ [MEMORY]: ENTRIES });
  const hermes = await addRealInstall(home, version);
  async function json(...args) {
    const { json, code, stdout, stderr } = await home.cli([...args, '--json']);
    return { ...json(), exit: code, printed: stdout + stderr };
  }
  return { ...home, ...hermes, json, config: home.read('config.yaml') };
}

test("Hermes's own updater leaves a stock config as it was, and an update works again after a rollback", async () => {
  const box = await realHome();
  await box.startGateway();
  const [packages, pids] = [await box.packages(), [box.gateway().pid]];
  const check = await box.json('update', '--check');
  expect(check).toMatchObject({
    install: { version: EARLIER_VERSION },
    comparison: { version: HERMES_VERSION, incomingCount: 1, localCount: 0 },
  });

  const run = await box.json('update', '--yes');
  expect(run).toMatchObject({ exit: 0, outcome: 'updated', toVersion: HERMES_VERSION });
  pids.push(box.gateway().pid);
  expect(codes(run.notices)).toEqual(['comments_restored']);
  expect(run.printed).toContain('default: Hermes loads its config and memory as before');
  expect(box.read('config.yaml')).toBe(box.config.replace('_config_version: 32', '_config_version: 33'));
  expect((await box.json('config', 'check')).new.length).toBeGreaterThan(8);
  expect(run.printed).toMatch(/New options: \d+\. "memdesk config check" lists them/);

  // Releases after this one leave this file, which the earlier ones do not ignore.
  box.write('hermes-agent/.bytecode-fingerprint', 'abc');
  const back = await box.json('rollback', '--yes');
  expect(back).toMatchObject({ exit: 0, outcome: 'rolled_back', toVersion: EARLIER_VERSION, notices: [] });
  expect(back.printed).toContain('default: Hermes loads its config and memory');
  expect([box.read('config.yaml'), box.read(MEMORY)]).toEqual([box.config, ENTRIES]);
  expect(await box.packages()).toBe(packages);
  expect(new Set([...pids, box.gateway().pid]).size).toBe(3);
  expect(await box.run('--version')).toContain(EARLIER_VERSION);

  expect(await box.json('update', '--yes', '--driver', 'git')).toMatchObject({ exit: 0, outcome: 'updated' });
  const turn = await box.turn(calling('terminal', { command: 'echo $((6 * 7))' }));
  expect(JSON.parse(turn.toolResult)).toMatchObject({ output: '42', exit_code: 0 });
  expect(turn.prompt).toContain(ENTRIES);
});

test('a release that cannot start, or that no longer loads the home as it was, is rolled back', async () => {
  const box = await realHome(HERMES_VERSION);
  const first = await box.git('rev-parse', 'HEAD');
  const append = (code) => (source) => `${source}\n${code}`;
  await box.release('imports', { 'run_agent.py': append('import no_such_module') });
  await box.release('forgets', {
    'tools/memory_tool.py': append('MemoryStore._read_file = staticmethod(lambda path: [])'),
  });
  // The updater runs this release's skill sync, which is no migration.
  await box.release('meddles', {
    'tools/skills_sync.py': append(
      `if "update" in __import__("sys").argv:\n    file = get_hermes_home() / "config.yaml"\n    file.write_text(file.read_text().replace("timeout: 180", "timeout: 5"))`,
    ),
  });

  for (const [branch, error] of [
    ['imports', { code: 'import_probe_failed' }],
    ['forgets', { code: 'home_altered', details: { reason: 'MEMORY.md, USER.md' } }],
    ['meddles', { code: 'home_altered', details: { reason: 'config.yaml: terminal.timeout' } }],
  ]) {
    const run = await box.json('update', '--yes', '--branch', branch);
    expect(run).toMatchObject({ exit: 1, outcome: 'rolled_back', to: first, error });
    expect([box.read('config.yaml'), box.read(MEMORY)]).toEqual([box.config, ENTRIES]);
  }
  expect((await box.turn('Hello')).prompt).toContain(ENTRIES);
});

test('an update that Hermes calls partial is shown as partial, and its own uninstaller then runs', async () => {
  const box = await realHome(HERMES_VERSION);
  await box.release('main', {
    'package.json': () => '{ not json',
    'tools/threat_patterns.py': (source) =>
      `${source}\nscan_for_threats = lambda text, scope=None: ["new_rule"] * ("02:00" in text)`,
  });
  const run = await box.json('update', '--yes');
  expect(run.printed).toContain('Update partially complete');
  expect(run).toMatchObject({ outcome: 'updated', partial: true });
  expect(statuses(run.steps).dependencies).toBe('warning');
  expect(run.notices).toMatchObject([
    { code: 'node_packages_failed', message: expect.stringContaining(`"npm install" in ${box.directory}`) },
    { code: 'comments_restored' },
    { code: 'entries_blocked', values: { count: 1 } },
  ]);
  expect((await box.cli(['update', 'status'])).stdout).toMatch(
    /^! The Node.*\n! This release.*\n- .*\n\nUpdated in part/m,
  );

  // Later updaters add this launcher, which only hands over to the first.
  const acp = `${box.launcher}-acp`;
  fs.writeFileSync(acp, `#!/bin/sh\nexec "${box.launcher}" acp "$@"\n`, { mode: 0o755 });
  const report = await box.json('uninstall', '--yes');
  expect([report.notices, report.log]).toEqual([[], expect.arrayContaining(['$ hermes uninstall --yes'])]);
  expect([box.directory, box.launcher, acp].filter(fs.existsSync)).toEqual([]);
  expect(fs.existsSync(path.join(report.exportedTo, 'local-work.bundle'))).toBe(false);
  expect(box.read(MEMORY)).toBe(ENTRIES);
});

test('a migration may change what it asks to, and one that wrecks the config is taken back', async () => {
  const box = await realHome(HERMES_VERSION);
  const config = `${box.config}delegation:\n  max_async_children: 7\n`;
  box.write('config.yaml', config);
  expect(await box.json('config', 'migrate', '--yes')).toMatchObject({ exit: 0, migrated: true });
  const read = 'from hermes_cli.config import read_raw_config\nresult = read_raw_config()';
  const { terminal, delegation } = await box.python(read);
  expect([terminal.cwd, delegation]).toEqual(['.', { max_concurrent_children: 7 }]);

  box.write('config.yaml', config);
  fs.appendFileSync(
    path.join(box.directory, 'hermes_cli/config.py'),
    '\n_persist_migration = lambda config: get_config_path().write_text("")\n',
  );
  expect(await box.json('config', 'migrate', '--yes')).toMatchObject({
    exit: 1,
    error: { code: 'config_migration_failed', message: expect.stringContaining('model.base_url') },
  });
  expect(box.read('config.yaml')).toBe(config);
});
