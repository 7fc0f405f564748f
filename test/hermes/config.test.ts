import fs from 'node:fs';
import path from 'node:path';
import { diffLines } from 'diff';
import { expect, test } from 'vitest';
import { editConfigText } from '@/server/hermes/config-edit';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile } from '@/server/hermes/profiles';
import { connectHermes, readHermesConnection } from '@/server/services/agents/connect-hermes';
import { checkHealth } from '@/server/services/doctor/check-health';
import { updateSettings } from '@/server/services/settings/update-settings';
import { HERMES_LAUNCHER, HERMES_PYTHON } from '../../scripts/hermes.mjs';
import { testHome } from '../support/home';
import { addHermes, calling, hermesPrograms } from '../support/real-hermes';

const profile = 'default';
const worries = async (home) =>
  (await checkHealth(home.ctx, { profile })).checks.filter(({ id, status }) => id === 'config' && status !== 'ok');

const MINE = `
# Mine, in spellings that a printer would not keep.
mine:
    answers: ["y", 'n', "1e3", "089", 0x10, 1.0]   # all on purpose
    channel: 123456789012345678901
    since: 2026-01-02
`;

test('a real migration changes the lines that it means to, and no other', async () => {
  const home = testHome();
  const hermes = await addHermes(home);
  // The package ships no example file, so this is every default as Hermes prints it, with a comment over each section.
  const { stock, code, latest } = await hermes.python(`
import hermes_cli, yaml
from hermes_cli.config import DEFAULT_CONFIG as defaults
shown = {key: value for key, value in defaults.items() if key not in ("model", "security", "model_catalog")}
result = {"stock": yaml.dump(shown, sort_keys=False), "code": hermes_cli.__path__[0], "latest": defaults["_config_version"]}`);
  const commented = stock.replace(/^(?=\w+:\n)/gm, '\n# A section\n').replace('  cwd: .\n', '  cwd: "."  # here\n');
  const old = { _config_version: 28, 'memory.write_approval': null, 'memory.write_mode': 'approve' };
  const before = editConfigText(home.read('config.yaml') + commented + MINE, old, '');
  expect(before).toContain('cwd: "."  # here');
  home.write('config.yaml', before);
  fs.mkdirSync(home.at('hermes-agent'));
  fs.symlinkSync(code, home.at('hermes-agent/hermes_cli'));
  home.write('hermes-agent/venv/bin/hermes', `#!/bin/sh\nexec "${HERMES_LAUNCHER}" "$@"\n`);
  home.write('hermes-agent/venv/bin/python', `#!/bin/sh\nexec "${HERMES_PYTHON}" "$@"\n`);
  for (const name of ['hermes', 'python']) fs.chmodSync(path.join(home.at('hermes-agent/venv/bin'), name), 0o755);

  const migration = await home.cli(['config', 'migrate', '--yes', '--json']);
  expect(migration.json()).toMatchObject({ migrated: true, notices: [{ code: 'comments_restored' }] });
  const changed = diffLines(before, home.read('config.yaml')).filter(({ added, removed }) => added || removed);
  expect(changed.map(({ added, value }) => `${added ? '+' : '-'}${value}`)).toEqual([
    '-  verify_on_stop: auto\n',
    '+  verify_on_stop: false\n',
    '-  write_mode: approve\n',
    '+  write_approval: true\n',
    '-_config_version: 28\n',
    `+_config_version: ${latest}\n`,
  ]);
  expect(await worries(home)).toEqual([]);
  const { toolResult } = await hermes.turn(calling('terminal', { command: 'pwd' }));
  expect(JSON.parse(toolResult)).toMatchObject({ output: home.root, exit_code: 0 });
});

test('after "hermes tools disable memory" the doctor names the platform, and its fix brings the tool back', async () => {
  const home = testHome();
  const hermes = await addHermes(home);
  await hermes.run('tools', 'disable', 'memory');
  const without = await hermes.turn('Please remember that the wiki runs on port 8090.');
  expect(without.tools).not.toContain('memory');

  const diagnosis = (await home.cli(['doctor', 'the wiki runs on port 8090', '--json'])).json();
  expect(diagnosis.verdict).toBe('disabled');
  expect(diagnosis.checks[0].message).toContain('toolsets for cli leave out memory');
  expect(await worries(home)).toMatchObject([{ code: 'settings_platform_off', fix: diagnosis.fix }]);
  expect((await home.cli(['settings'])).stdout).toContain('settings enable-tool cli');

  const before = home.read('config.yaml');
  expect((await home.cli(['doctor', 'the wiki runs on port 8090', '--fix'])).code).toBe(0);
  expect(home.read('config.yaml').replace(/^ +- memory\n/m, '')).toBe(before);
  expect((await hermes.turn('Hello')).tools.toSorted()).toEqual([...without.tools, 'memory'].sort());
  expect(await worries(home)).toEqual([]);
});

test('agrees with Hermes on which lists of toolsets hold the memory tool, and adds that tool alone', async () => {
  const home = testHome();
  const { python } = hermesPrograms(home);
  const names = await python('import toolsets\nresult = list(toolsets.TOOLSETS)');
  const lists = [...names, 'all', '"*"', '', 'hermes', '12306'].flatMap((name) => [`[${name}]`, `[web, ${name}]`]);
  const cases = [];
  for (const list of [...lists, 'null', 'web']) {
    const before = `platform_toolsets:\n  cli: ${list}\n`;
    home.write('config.yaml', before);
    const { toolsetOffFor } = readMemorySettings(resolveProfile(home.ctx.home, profile), home.env);
    await updateSettings(home.ctx, { profile, values: { toolsetOnFor: toolsetOffFor } });
    cases.push({ list, isOff: toolsetOffFor.includes('cli'), texts: [before, home.read('config.yaml')] });
  }
  const resolved = await python(
    `
import toolsets, yaml
from hermes_cli.tools_config import _get_platform_tools
def tools(text): return set(toolsets.resolve_multiple_toolsets(list(_get_platform_tools(yaml.safe_load(text), "cli"))))
pairs = [(case["list"], *map(tools, case["texts"])) for case in given]
result = [[name, "memory" not in before, sorted(before ^ after)] for name, before, after in pairs]`,
    cases,
  );
  expect(cases.map(({ list, isOff }) => [list, isOff, isOff ? ['memory'] : []])).toEqual(resolved);
});

test('Hermes reads our server beside its others, whether the snippet is pasted or memdesk adds it', async () => {
  const home = testHome();
  const OTHER = 'mcp_servers:   # mine\n    notes:\n        command: notes-server\nmemory: {}\n';
  const configs = ['', 'mcp_servers:\n', OTHER, 'mcp_servers: {notes: {command: notes-server}}\n'];
  const results = [];
  for (const config of configs) {
    home.write('config.yaml', config);
    const { text, paste, line = 0 } = readHermesConnection(home.ctx, { profile });
    if (paste !== 'merge') results.push(config.split('\n').toSpliced(line, 0, text).join('\n'));
    expect(await connectHermes(home.ctx, { profile })).toMatchObject({ state: 'connected' });
    results.push(home.read('config.yaml'));
  }
  // Hermes's stricter parser refuses a repeated key, as its later releases do.
  const read = await hermesPrograms(home).python(
    `
import os, ruamel.yaml
from tools.mcp_tool import _load_mcp_config
def servers(text):
    ruamel.yaml.YAML(typ="safe").load(text)
    open(os.environ["HERMES_HOME"] + "/config.yaml", "w").write(text)
    return _load_mcp_config()
result = [servers(text) for text in given]`,
    results,
  );
  const memdesk = {
    command: process.execPath,
    args: [expect.stringContaining('cli.cjs'), 'mcp', '--home', home.home, '--profile', profile, '--search-only'],
    env: { MEMDESK_HOME: home.dataDirectory },
  };
  const both = { memdesk, notes: { command: 'notes-server' } };
  expect(read).toEqual([{ memdesk }, { memdesk }, { memdesk }, { memdesk }, both, both, both]);
});
