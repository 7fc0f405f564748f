import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readJsonFile, writeJsonValue } from '@/server/hermes/json-file';
import { activateProvider, deactivateProvider } from '@/server/services/providers/activate-provider';
import { configureProvider } from '@/server/services/providers/configure-provider';
import { readProviderStatus } from '@/server/services/providers/provider-status';
import { snapshot, testHome } from '../support/home';
import { profile, setUp } from './setups';
import { pluginFiles } from './stand-ins/programs';

const key = 'n3w-key-0123456789';
const setKey = (ctx, provider) => configureProvider(ctx, { profile, provider, values: { key } });
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const gbkComment = Buffer.from([0x23, 0xc3, 0xdc, 0xd4, 0xbf, 0x0a]);

test.each([
  ['', `RETAINDB_API_KEY=${key}\n`],
  ['# 密钥\nA=1', `# 密钥\nA=1\nRETAINDB_API_KEY=${key}\n`],
  ['\ufeffexport RETAINDB_API_KEY = "old"\r\nB=2\r\n', `\ufeffexport RETAINDB_API_KEY=${key}\r\nB=2\r\n`],
  [
    '# RETAINDB_API_KEY=old\nMY_RETAINDB_API_KEY=x\n',
    `# RETAINDB_API_KEY=old\nMY_RETAINDB_API_KEY=x\nRETAINDB_API_KEY=${key}\n`,
  ],
  [utf16('A=一\r\n'), utf16(`A=一\r\nRETAINDB_API_KEY=${key}\r\n`)],
  [gbkComment, Buffer.concat([gbkComment, Buffer.from(`RETAINDB_API_KEY=${key}\n`)])],
])('a key goes into .env, and every other byte stays (case %#)', async (before, after) => {
  const { ctx, at } = testHome({ '.env': before });
  const result = await setKey(ctx, 'retaindb');
  expect(fs.readFileSync(at('.env'))).toEqual(Buffer.from(after));
  expect(result.status.configured).toBe(true);
  expect(JSON.stringify(result)).not.toContain(key);
});

test('a key is removed where it comes from, and the answer names the one that takes over', async () => {
  const { ctx, cli, read } = testHome({ '.env': 'A=1\nMEM0_API_KEY=older\n', 'mem0.json': `{"api_key": "${key}"}` });
  const remove = (values) => configureProvider(ctx, { profile, provider: 'mem0', values, removeKey: true });
  const keyOf = ({ status }) => status.settings.find(({ name }) => name === 'key');
  await expect(remove({ key })).rejects.toMatchObject({ code: 'invalid_input' });
  expect(keyOf(await remove({}))).toMatchObject({ isSet: true, source: expect.stringContaining('.env') });
  expect(keyOf((await cli(['providers', 'remove-key', 'mem0', '--json'])).json()).isSet).toBe(false);
  expect([read('.env'), read('mem0.json')]).toEqual(['A=1\nMEM0_API_KEY=\n', '{"api_key": ""}']);
});

test('a key from the environment is hidden by a blank, and one in another program’s file is left alone', async () => {
  const conf = `{"api_key": "${key}"}`;
  const { ctx, env, read } = testHome({
    'config.yaml': 'memory: {openviking: {use_ovcli_config: true}}',
    '../.openviking/ovcli.conf': conf,
  });
  env.RETAINDB_API_KEY = key;
  const remove = (provider) => configureProvider(ctx, { profile, provider, values: {}, removeKey: true });
  expect((await remove('retaindb')).status.configured).toBe(false);
  await expect(remove('retaindb')).rejects.toThrow('no key to remove');
  await expect(remove('openviking')).rejects.toThrow('another program');
  expect([read('.env'), read('../.openviking/ovcli.conf')]).toEqual(['RETAINDB_API_KEY=\n', conf]);
});

test('a .env that cannot be changed safely is left alone', async () => {
  const before = 'NOTE="first\nRETAINDB_API_KEY=inside\nlast"\n';
  const { ctx, read } = testHome({ '.env': before });
  await expect(setKey(ctx, 'retaindb')).rejects.toMatchObject({ code: 'config_invalid' });
  expect(read('.env')).toBe(before);
});

test("a key in the provider's own file is replaced there, and long numbers survive", async () => {
  const file = (value) => `\ufeff{\r\n\t"user_id": 123456789012345678901,\r\n\t"api_key": "${value}"\r\n}`;
  const { ctx, read, at } = testHome({ 'mem0.json': file('old') });
  await setKey(ctx, 'mem0');
  expect([read('mem0.json'), fs.existsSync(at('.env'))]).toEqual([file(key), false]);
});

test("Honcho's key goes into this host's block, and other programs keep theirs", async () => {
  const { ctx, read } = testHome({
    '../.honcho/config.json': '{\n  "apiKey": "shared",\n  "hosts": {"editor": {}}\n}\n',
  });
  await setKey(ctx, 'honcho');
  expect(JSON.parse(read('../.honcho/config.json'))).toEqual({
    apiKey: 'shared',
    hosts: { editor: {}, hermes: { apiKey: key } },
  });
});

test('setting one JSON value changes no other', () => {
  const { at, write } = testHome();
  const objects = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.jsonValue({ maxDepth: 2, stringUnit: 'grapheme' }));
  fc.assert(
    fc.property(objects, fc.constantFrom(0, 2, '\t'), (object, indent) => {
      write('f.json', JSON.stringify(object, null, indent));
      const { a, ...others } = readJsonFile(at('f.json'));
      writeJsonValue(at('f.json'), ['a', 'key'], 'v');
      expect(readJsonFile(at('f.json'))).toEqual({ ...others, a: { ...(a?.constructor === Object && a), key: 'v' } });
    }),
  );
});

test('a new file is private, and no copy of the key is kept', async () => {
  const { cli, at, dataDirectory } = testHome();
  const { code, stdout, stderr } = await cli(['providers', 'set', 'mem0', 'key', '--json'], { input: `${key}\n` });
  expect([code, fs.statSync(at('.env')).mode & 0o777]).toEqual([0, 0o600]);
  expect(stdout + stderr + Object.values(snapshot(dataDirectory)).join()).not.toContain(key);
  expect(await cli(['providers', 'set', 'mem0', 'key', key])).toMatchObject({
    code: 2,
    stderr: expect.not.stringContaining(key),
  });
});

test.each([
  [{ key: `${key}\nOTHER=1` }],
  [{ key: `${key} 密` }],
  [{ key: ' ' }],
  [{ endpoint: 'example.invalid' }],
  [{ project: '${RETAINDB_API_KEY}' }],
  [{ key, bank: 'not a RetainDB setting' }],
  [{}],
])('%j is refused, and nothing is written', async (values) => {
  const { ctx, home } = testHome();
  const refusal = { code: 'invalid_input', message: expect.not.stringContaining(key) };
  await expect(configureProvider(ctx, { profile, provider: 'retaindb', values })).rejects.toMatchObject(refusal);
  expect(snapshot(home)).toEqual({});
});

test('a stored key is not pointed at another server', async () => {
  const { ctx } = await setUp('retaindb');
  const change = (values) => configureProvider(ctx, { profile, provider: 'active', values });
  await expect(change({ endpoint: 'https://other.invalid' })).rejects.toMatchObject({ code: 'provider_key_needed' });
  expect(await change({ endpoint: 'https://other.invalid', key })).toMatchObject({ restartNeeded: true });
});

test('activating changes one line, says what is still lacking, and can be turned off', async () => {
  const config = (name) => `# Mine\nmemory:\n  provider: ${name} # which\n`;
  const { ctx, read } = testHome({ 'config.yaml': config('holographic'), 'SOUL.md': '' });
  expect(await activateProvider(ctx, { profile, provider: 'Mem0' })).toEqual({
    active: 'mem0',
    previous: 'holographic',
    warnings: ['not_installed', 'not_configured'],
    restartNeeded: true,
  });
  expect(read('config.yaml')).toBe(config('mem0'));
  expect(await activateProvider(ctx, { profile, provider: 'mem0' })).toMatchObject({ restartNeeded: false });
  await expect(activateProvider(ctx, { profile, provider: 'mem1' })).rejects.toMatchObject({
    code: 'unknown_provider',
  });
  expect(await deactivateProvider(ctx, { profile })).toMatchObject({ previous: 'mem0', restartNeeded: true });
  expect(await readProviderStatus(ctx, { profile })).toMatchObject({ active: null, inUse: null });
});

test('activating a disabled plugin enables it, even one with no adapter', async () => {
  const { ctx, read } = testHome({ 'config.yaml': 'plugins:\n  disabled: [other, tides]\n', ...pluginFiles('tides') });
  await activateProvider(ctx, { profile, provider: 'tides' });
  expect(read('config.yaml')).toContain('disabled: [other]');
  expect(await readProviderStatus(ctx, { profile })).toMatchObject({ active: 'tides', inUse: null });
});
