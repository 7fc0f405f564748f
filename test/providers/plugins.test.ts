import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseEntry } from '@/server/hermes/plugin-catalog';
import { readInstall, startInstall } from '@/server/services/providers/plugins/install-job';
import { installPlugin } from '@/server/services/providers/plugins/install-plugin';
import { listPlugins } from '@/server/services/providers/plugins/list-plugins';
import { planInstall } from '@/server/services/providers/plugins/plan-install';
import { readProviderStatus } from '@/server/services/providers/provider-status';
import { testHome } from '../support/home';
import { profile } from './setups';
import { catalogEntry, installHermes, PIN } from './stand-ins/programs';

const INPUT = { profile, name: 'honcho', activate: true, force: false };

function withHermes(files = {}, catalog = undefined) {
  const home = testHome(files);
  installHermes(home, catalog);
  return home;
}

test('installing shows the disclosure, runs Hermes with live output, verifies and activates', async () => {
  const { cli, read } = withHermes({ '.env': 'HONCHO_API_KEY=s3cret-value-123' });
  const { code, stderr, json } = await cli(['plugins', 'install', 'honcho', '--json']);
  expect([code, json()]).toMatchObject([
    0,
    { outcome: 'installed', revision: PIN, atPin: true, active: true, restartNeeded: true },
  ]);
  expect(stderr).toMatch(/Every turn goes to the honcho cloud[^]*Cloning honcho\n\[secret\]\nInstalled/);
  expect(JSON.parse(read('install-args')).join(' ')).toBe('-p default plugins install honcho --enable --yes-deps');
  expect((await cli(['plugins', 'list'])).stdout).toMatch(/\* +honcho +installed 1\.2\.3/);
  expect((await cli(['plugins', 'install', 'honcho', '--json'])).json()).toMatchObject({
    outcome: 'already_installed',
  });
});

test.each([
  ['fail', 'plugin_install_failed', /security scan blocked/],
  ['pretend', 'plugin_not_verified', /reported success/],
])('when Hermes would %s, nothing is activated', async (mode, code, message) => {
  const { ctx } = withHermes({ 'install-mode': mode });
  await expect(installPlugin(ctx, INPUT)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  expect((await readProviderStatus(ctx, { profile })).active).toBeNull();
});

const ON_MEM0 = { 'config.yaml': 'memory:\n  provider: mem0\n' };

test.each([
  ['switch', false],
  ['switch, then fail', true],
])('when Hermes would %s, with activate %s, the provider is put back', async (mode, activate) => {
  const { ctx, read } = withHermes({ ...ON_MEM0, 'install-mode': mode });
  const { result, problem } = await installPlugin(ctx, { ...INPUT, activate }).then(
    (result) => ({ result }),
    (problem) => ({ problem }),
  );
  expect(result?.active ?? problem.code).toBe(activate && 'plugin_install_failed');
  expect(read('config.yaml')).toBe(ON_MEM0['config.yaml']);
});

test('REST names the provider that goes before and after, and replaces no other than the one agreed', async () => {
  const { api } = await withHermes({ ...ON_MEM0, 'install-mode': 'switch' }).serve();
  const route = '/profiles/default/plugins/honcho';
  expect((await api('GET', route)).body).toMatchObject({ active: false, replaces: 'mem0' });
  expect(await api('POST', `${route}/install`, { replaces: null })).toMatchObject({ status: 409 });
  expect((await api('POST', `${route}/install`, { replaces: 'mem0' })).body.job).toMatchObject({ replaces: 'mem0' });
  await expect
    .poll(async () => (await api('GET', '/profiles/default/plugin-install')).body.job.result)
    .toMatchObject({ active: true, replaced: 'mem0', restartNeeded: true });
});

test('a plugin whose folder has another name is found, and activated under that name', async () => {
  const { ctx } = withHermes({ 'install-mode': 'rename' });
  expect(await installPlugin(ctx, INPUT)).toMatchObject({ name: 'honcho-memory', active: true });
  expect(await readProviderStatus(ctx, { profile })).toMatchObject({ active: 'honcho-memory', inUse: 'honcho' });
});

test('a commit other than the one shown is reported, and activating is optional', async () => {
  const { ctx, read } = withHermes({ 'install-mode': 'newer' });
  expect(await installPlugin(ctx, { ...INPUT, activate: false })).toMatchObject({ atPin: false, active: false });
  expect(read('install-args')).toContain('--no-enable');
});

test.each([
  [{ name: 'mem0' }, 'plugin_not_in_catalog'],
  [{ name: '--force' }, 'plugin_not_in_catalog'],
  [{ name: 'someone/repo' }, 'plugin_not_in_catalog'],
  [{ name: 'weather' }, 'plugin_not_in_catalog'],
  [{ name: 'renamed' }, 'plugin_removed'],
  [{ sha: 'b'.repeat(40) }, 'plugin_pin_changed'],
])('%o does not reach Hermes', async (change, code) => {
  const entries = [catalogEntry('honcho'), catalogEntry('weather', { category: 'tools' }), catalogEntry('renamed')];
  const { ctx, at } = withHermes(
    {},
    { entries, removed: [{ name: 'old', repo: 'https://example.invalid/renamed.git', reason: 'Malware' }] },
  );
  await expect(installPlugin(ctx, { ...INPUT, ...change })).rejects.toMatchObject({ code });
  expect(fs.existsSync(at('install-args'))).toBe(false);
});

test('a bundled provider needs no install', async () => {
  const { ctx, at } = withHermes({ 'hermes-agent/plugins/memory/honcho/__init__.py': '' });
  expect(await installPlugin(ctx, INPUT)).toMatchObject({ outcome: 'bundled', active: true });
  expect(fs.existsSync(at('install-args'))).toBe(false);
});

test('with --home, an install elsewhere is used only when it is named', async () => {
  const { cli, root, at } = withHermes({
    '../other/cache/plugin-catalog.json': JSON.stringify({ entries: [catalogEntry('honcho')] }),
  });
  const args = ['plugins', 'install', 'honcho', '--home', path.join(root, 'other'), '--json'];
  const env = { HERMES_INSTALL_DIR: at('hermes-agent') };
  expect((await cli(args, { env })).json()).toMatchObject({ error: { code: 'install_not_named' } });
  expect((await cli([...args, '--install-dir', at('hermes-agent')])).json()).toMatchObject({ outcome: 'installed' });
});

test('the newer catalog wins, bad entries are skipped, and removals come from both', () => {
  const { ctx, at } = withHermes(
    {
      'hermes-agent/plugin-catalog/honcho.yaml': stringify(catalogEntry('honcho', { version: 'checkout' })),
      'hermes-agent/plugin-catalog/bad.yaml': 'name: [',
      'hermes-agent/plugin-catalog/removed.yaml': stringify({ removed: [{ name: 'mem0', reason: 'Gone' }] }),
    },
    { entries: [catalogEntry('honcho', { version: 'cache' })] },
  );
  const listed = (seconds) => {
    fs.utimesSync(at('cache/plugin-catalog.json'), seconds, seconds);
    const { plugins, catalog } = listPlugins(ctx, { profile });
    const named = (name) => plugins.find((plugin) => plugin.name === name);
    return [named('honcho').catalogVersion, named('mem0').removed, catalog.skipped.length];
  };
  expect(listed(1)).toEqual(['checkout', 'Gone', 1]);
  expect(listed(Date.now() / 1000 + 60)).toEqual(['cache', 'Gone', 0]);
  expect(planInstall(ctx, { profile, name: 'honcho' }).entry.disclosure).toBe('Every turn goes to the honcho cloud.');
});

test('a disclosure is found under a heading or a label, and any entry parses or is skipped', () => {
  for (const description of [
    'A.\n### Disclosure\nSent.',
    'A. Disclosure: Sent.',
    'A.\n**Disclosure:** Sent.',
    'A. Disclosure — Sent.',
  ]) {
    expect(parseEntry(catalogEntry('x', { description })).disclosure).toBe('Sent.');
  }
  const fields = fc.constantFrom('name', 'repo', 'sha', 'description', 'capabilities', 'known_issues', 'version');
  fc.assert(
    fc.property(fc.dictionary(fields, fc.jsonValue()), (noise) => {
      const entry = parseEntry(catalogEntry('x', noise));
      return entry === undefined || (/^\w[\w-]*$/.test(entry.name) && entry.repo.startsWith('https://'));
    }),
  );
});

test('a running install shows its output so far, and keeps a second one out', async () => {
  const { ctx, cli, write } = withHermes({ 'install-mode': 'wait' });
  startInstall(ctx, INPUT);
  await expect
    .poll(() => readInstall(ctx, { profile }).job)
    .toMatchObject({ status: 'running', lines: [expect.any(String), 'Cloning honcho'] });
  expect(() => startInstall(ctx, INPUT)).toThrow('Another plugin is being installed');
  expect((await cli(['plugins', 'install', 'honcho', '--json'])).json()).toMatchObject({
    error: { code: 'plugin_install_running' },
  });
  write('go', '');
  await expect
    .poll(() => readInstall(ctx, { profile }).job)
    .toMatchObject({ status: 'done', result: { active: true } });
});
