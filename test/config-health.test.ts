import { expect, test } from 'vitest';
import { resolveProfile } from '@/server/hermes/profiles';
import { checkHealth } from '@/server/services/doctor/check-health';
import { takePoint } from '@/server/services/install/restore-points/take-point';
import { repairConfig } from '@/server/services/settings/repair-config';
import { writeConfig, writeConfigValues } from '@/server/services/settings/write-config';
import { doctorHome } from './doctor/support';
import { testHome } from './support/home';
import { chat } from './support/state-db';

const profile = 'default';
const worries = async (home) =>
  (await checkHealth(home.ctx, { profile })).checks.filter(({ id, status }) => id === 'config' && status !== 'ok');
const config = ([cwd, yes, no, thousand, zip, id, password]) =>
  `terminal:\n  cwd: ${cwd} # here\nmine:\n  answers:\n    - ${yes}\n    - {a: ${no}}\n  size: ${thousand}\n` +
  `  zip: ${zip}\n  channel: ${id}\n  password: ${password}\n`;

const SOUND = config(['"."', '"y"', '"n"', '"1e3"', '"089"', '123456789012345678', '"0987654"']);
/** What earlier releases made of it in a migration. */
const DAMAGED = config(['.nan', 'true', 'false', '1000', '89', '123456789012345680', '987654']);

const BACKUPS = {
  'a restore point': async (home) => {
    await takePoint(home.ctx, { kind: 'migration', scope: 'no_databases' });
    home.write('config.yaml', DAMAGED);
  },
  'a config backup': (home) =>
    writeConfig(home.ctx, resolveProfile(home.ctx.home, profile), {
      cause: 'edit',
      change: () => ({ text: DAMAGED, keys: [] }),
    }),
};

test.each(Object.keys(BACKUPS))('puts damaged values back from %s, and keeps later changes', async (kind) => {
  const home = testHome({ 'config.yaml': SOUND });
  await BACKUPS[kind](home);
  await writeConfigValues(home.ctx, resolveProfile(home.ctx.home, profile), { later: 1 });

  const found = await worries(home);
  expect(found.map(({ values }) => `${values.key} ${values.now} ${values.was}`)).toEqual([
    'terminal.cwd .nan "."',
    'mine.answers.0 true "y"',
    'mine.answers.1.a false "n"',
    'mine.size 1000 "1e3"',
    'mine.zip 89 "089"',
    'mine.channel 123456789012345680 123456789012345678',
    expect.not.stringContaining('987654'),
  ]);
  const { api } = await home.serve();
  const one = await api('POST', '/profiles/default/settings/repair', { key: found[0].fix.key });
  expect(one.body.repaired).toEqual([{ key: 'terminal.cwd', value: '"."' }]);
  const rest = await home.cli(['settings', 'repair']);
  expect([rest.code, rest.stdout.includes('987654')]).toEqual([0, false]);
  expect(home.read('config.yaml')).toBe(`${SOUND}later: 1\n`);
  expect(await worries(home)).toEqual([]);
});

test('guesses nothing for a .nan that no backup explains', async () => {
  const home = testHome({ 'config.yaml': 'terminal:\n  cwd: /srv\n' });
  await takePoint(home.ctx, { kind: 'migration', scope: 'no_databases' });
  home.write('config.yaml', DAMAGED);
  expect(await worries(home)).toMatchObject([{ code: 'config_nan', values: { key: 'terminal.cwd' }, fix: undefined }]);
  await expect(repairConfig(home.ctx, { profile })).rejects.toMatchObject({ code: 'config_value_unknown' });
  expect(home.read('config.yaml')).toBe(DAMAGED);
});

test("the owner's own changes since a migration are not damage", async () => {
  const home = testHome({ 'config.yaml': 'a: y\nb: "yes"\nc: "5"\nd: 123456789012345678\n' });
  await takePoint(home.ctx, { kind: 'migration', scope: 'no_databases' });
  home.write('config.yaml', 'a: y\nb: true\nc: 5\nd: 123456789012345679\n');
  await writeConfigValues(home.ctx, resolveProfile(home.ctx.home, profile), { a: true });
  expect(await worries(home)).toEqual([]);
});

test('health gives both lines of each repeated key', async () => {
  const home = testHome({
    'config.yaml': 'mcp_servers:\r\n  a: {x: 1, "x": 2}\r\ny: 1\r\nY: 2\r\nmcp_servers: {}\r\n',
  });
  expect((await worries(home)).map(({ status, values }) => [status, values])).toEqual([
    ['warning', { key: 'mcp_servers.a.x', firstLine: 2, line: 2 }],
    ['warning', { key: 'mcp_servers', firstLine: 1, line: 5 }],
  ]);
});

test('a platform without the memory tool explains only what was said there', async () => {
  const said = (id, source, fact) => ({ ...chat(id, `Please remember that ${fact}.`, 'Fine.'), source });
  const home = doctorHome({ 'config.yaml': 'platform_toolsets:\n  discord: ["web"]\n  cron: [web]\n' }, [
    said('a', 'discord', 'the wiki runs on port 8090'),
    said('b', 'cli', 'my cat is called Miso'),
  ]);
  expect((await home.ask('my cat is called Miso')).verdict).toBe('asked_not_saved');
  expect((await home.ask('the wiki runs on port 8090')).verdict).toBe('disabled');
  expect((await home.cli(['settings', 'enable-tool', 'discrod'])).code).toBe(2);
  expect((await home.cli(['settings', 'enable-tool', 'discord'])).code).toBe(0);
  expect(home.read('config.yaml')).toBe('platform_toolsets:\n  discord: ["web", memory]\n  cron: [web]\n');
});

test("connecting Hermes updates a stale entry, and keeps the owner's additions to it", async () => {
  const home = testHome({ 'config.yaml': 'mcp_servers:\n  memdesk:\n    command: old  # moved\n    timeout: 5\n' });
  const { api } = await home.serve();
  expect((await api('GET', '/profiles/default/agents/hermes')).body).toMatchObject({ state: 'different', line: 1 });
  expect((await home.cli(['agents', 'setup', 'hermes', '--write', '--json'])).json().backup).toBe(1);
  expect(home.read('config.yaml')).toContain('  # moved\n    timeout: 5\n    args: [');
  const again = await api('POST', '/profiles/default/agents/hermes', {});
  expect([again.body.state, again.body.backup]).toEqual(['connected', undefined]);
});
