import fs from 'node:fs';
import { expect, it } from 'vitest';
import { eraseText } from '@/server/services/erase/erase-text';
import { listConfigBackups, restoreConfig } from '@/server/services/settings/config-backups';
import { readSettings } from '@/server/services/settings/read-settings';
import { updateSettings } from '@/server/services/settings/update-settings';
import { faultAt } from './support/faults';
import { snapshot, testHome } from './support/home';

const profile = 'default';
const SECRET = 'not-a-real-key-0123456789';
const CONFIG = `\ufeff# 我的配置\r\n_config_version: 31\r\nmodel:\r\n  api_key: ${SECRET}\r\nmemory:\r\n  write_approval: no # for now\r\n`;
const setting = (ctx, name) => readSettings(ctx, { profile }).settings.find((other) => other.name === name);

it('says which value is in force and where it comes from, and refuses to set a managed one', async () => {
  const { ctx, read } = testHome({
    'config.yaml': CONFIG,
    '../managed/config.yaml': 'memory:\n  user_char_limit: 500\n',
  });
  expect(setting(ctx, 'memoryApproval')).toMatchObject({ value: false, source: 'profile', effect: 'next_write' });
  expect(setting(ctx, 'memoryLimit')).toMatchObject({ value: 2200, source: 'default', effect: 'next_session' });
  expect(setting(ctx, 'userLimit')).toMatchObject({ value: 500, source: 'managed' });
  const values = { memoryApproval: true, userLimit: 900 };
  await expect(updateSettings(ctx, { profile, values })).rejects.toMatchObject({ code: 'config_managed' });
  expect(read('config.yaml')).toBe(CONFIG);
});

it('changes only the value, keeps the link and the mode, and restores the previous bytes', async () => {
  const { ctx, at, read } = testHome({ '../dotfiles/hermes.yaml': CONFIG });
  fs.symlinkSync(at('../dotfiles/hermes.yaml'), at('config.yaml'));
  fs.chmodSync(at('config.yaml'), 0o640);
  await updateSettings(ctx, { profile, values: { memoryApproval: true } });
  expect(read('../dotfiles/hermes.yaml')).toBe(CONFIG.replace(': no #', ': true #'));
  expect(fs.statSync(at('config.yaml')).mode & 0o777).toBe(0o640);
  expect((await updateSettings(ctx, { profile, values: { memoryApproval: true } })).backup).toBeUndefined();
  await restoreConfig(ctx, { profile });
  expect(read('../dotfiles/hermes.yaml')).toBe(CONFIG);
});

it('restores over a later edit only by force, and keeps that edit too', async () => {
  const { ctx, write, read } = testHome({ 'config.yaml': CONFIG });
  const { backup } = await updateSettings(ctx, { profile, values: { memoryLimit: 3000 } });
  const edited = read('config.yaml').replace(SECRET, 'rotated');
  write('config.yaml', edited);
  expect((await listConfigBackups(ctx, { profile })).backups).toMatchObject([
    { changedSince: true, differs: ['model.api_key', 'memory.memory_char_limit'] },
  ]);
  await expect(restoreConfig(ctx, { profile, id: backup })).rejects.toMatchObject({ code: 'config_changed' });
  await restoreConfig(ctx, { profile, id: backup, force: true });
  expect(read('config.yaml')).toBe(CONFIG);
  await restoreConfig(ctx, { profile });
  expect(read('config.yaml')).toBe(edited);
});

it.each([
  ['[web]', true, '[web, memory]'],
  ['web', true, '[web, memory]'],
  ['memory', false, '[]'],
  [`"['web', 'memory']"`, false, '[web]'],
  ['web', false, 'web'],
])('keeps the other disabled toolsets in %s', async (before, toolsetDisabled, after) => {
  const { ctx, read } = testHome({ 'config.yaml': `agent:\n  disabled_toolsets: ${before}\n` });
  await updateSettings(ctx, { profile, values: { toolsetDisabled } });
  expect(read('config.yaml')).toBe(`agent:\n  disabled_toolsets: ${after}\n`);
});

it('points out what Hermes versions read differently, and mends a bad limit', async () => {
  const config = 'memory:\n  memory_enabled: "false"\n  user_char_limit: lots\n  provider: a\n  provider: b\n';
  const { ctx } = testHome({ 'config.yaml': config });
  expect(readSettings(ctx, { profile })).toMatchObject({
    editable: true,
    duplicateKeyLine: 5,
    problem: { code: 'config_invalid' },
  });
  expect(setting(ctx, 'memoryEnabled')).toMatchObject({ value: false, ambiguous: true });
  const written = await updateSettings(ctx, { profile, values: { memoryEnabled: false, userLimit: 1375 } });
  expect([written.problem, written.settings.some(({ ambiguous }) => ambiguous)]).toEqual([undefined, false]);
});

it('never rewrites a config that does not parse, and warns that approval will be off', async () => {
  const broken = `model:\n  api_key: "${SECRET}\nmemory:\n  write_approval: true\n`;
  const { cli, read } = testHome({ 'config.yaml': broken });
  const [list, set] = [await cli(['settings']), await cli(['settings', 'set', 'memory-limit', '3000'])];
  expect(list.stdout).toContain('with approval off');
  expect(set.code).toBe(1);
  expect(list.stdout + set.stderr).not.toContain(SECRET);
  expect(read('config.yaml')).toBe(broken);
});

it('loses neither of two changes made at once', async () => {
  const { cli, ctx } = testHome();
  await Promise.all([
    cli(['settings', 'set', 'memory-limit', '3000']),
    cli(['settings', 'set', 'skills.write_approval', 'on']),
  ]);
  expect([setting(ctx, 'memoryLimit').value, setting(ctx, 'skillsApproval').value]).toEqual([3000, true]);
});

it('leaves the old file or a restorable new one when killed at any step', { timeout: 120_000 }, async () => {
  for (let step = 1, killed = true; killed; step++) {
    const { cli, ctx, home, read } = testHome({ 'config.yaml': CONFIG });
    killed = (await cli(['settings', 'set', 'memory-approval', 'on'], faultAt(home, step))).signal !== null;
    if (killed && read('config.yaml') === CONFIG) continue;
    expect(read('config.yaml')).toBe(CONFIG.replace(': no #', ': true #'));
    await restoreConfig(ctx, { profile });
    expect(read('config.yaml')).toBe(CONFIG);
  }
});

it('works over REST for one profile, refuses bad values, and never shows a secret', async () => {
  const { serve, read } = testHome({ 'config.yaml': CONFIG, 'profiles/work/config.yaml': CONFIG });
  const { api } = await serve();
  const route = '/profiles/work/settings';
  for (const values of [{}, { memoryLimit: 0 }, { memoryLimit: 1.5 }, { memoryEnabled: 'false' }, { model: 'x' }]) {
    expect((await api('PATCH', route, { values })).status).toBe(400);
  }
  const answers = [
    await api('PATCH', route, { values: { userLimit: 2000 } }),
    await api('GET', route),
    await api('GET', `${route}/backups`),
  ];
  expect([read('config.yaml'), read('profiles/work/config.yaml')]).toEqual([
    CONFIG,
    `${CONFIG}  user_char_limit: 2000\r\n`,
  ]);
  expect((await api('POST', '/profiles/default/settings/restore', { id: answers[0].body.backup })).status).toBe(404);
  answers.push(await api('POST', `${route}/restore`, {}));
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  expect(JSON.stringify(answers)).not.toContain(SECRET);
});

it('drops the backups that hold an erased text, keeps no new one, and says that the config holds it', async () => {
  const { ctx, dataDirectory, at } = testHome({ 'config.yaml': CONFIG });
  await updateSettings(ctx, { profile, values: { memoryLimit: 3000 } });
  expect(await eraseText(ctx, { text: SECRET, dryRun: false })).toMatchObject({
    erased: 1,
    holders: [{ kind: 'config', profile, location: at('config.yaml') }],
  });
  await updateSettings(ctx, { profile, values: { memoryLimit: 4000 } });
  await expect(restoreConfig(ctx, { profile })).rejects.toMatchObject({ code: 'config_backup_erased' });
  await ctx.close();
  expect(Object.values(snapshot(dataDirectory)).join()).not.toContain(SECRET);
});
