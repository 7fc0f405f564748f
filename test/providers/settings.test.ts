import { describe, expect, test } from 'vitest';
import { addMemory } from '@/server/services/providers/add-memory';
import { listMemories, listUsers } from '@/server/services/providers/memories';
import { checkProvider, readProviderStatus } from '@/server/services/providers/provider-status';
import { snapshot, testHome } from '../support/home';
import { profile, setUp } from './setups';
import { pluginFiles } from './stand-ins/programs';
import { KEY } from './stand-ins/server';

const CODER = { 'profiles/coder/.env': '' };
const json = JSON.stringify;

/** Nothing here is contacted: the addresses are only read. */
async function statusOf(provider, files, { name = 'default', env = {} } = {}) {
  const home = testHome({ ...CODER, ...files });
  Object.assign(home.env, env);
  const status = (await readProviderStatus(home.ctx, { profile: name })).providers.find((one) => one.name === provider);
  return { ...status, values: Object.fromEntries(status.settings.map((one) => [one.name, one.value ?? one.isSet])) };
}
const valuesOf = async (...args) => (await statusOf(...args)).values;

test('looking at an empty home changes nothing, and finds only Holographic ready', async () => {
  const { ctx, home } = testHome();
  const { providers, inUse, active } = await readProviderStatus(ctx, { profile });
  expect([active, inUse]).toEqual([null, 'holographic']);
  const ready = providers.filter(({ configured, name }) => configured && name !== 'byterover');
  expect(ready).toMatchObject([{ name: 'holographic', leavesMachine: 'no', testedLive: true }]);
  expect(await checkProvider(ctx, { profile })).toMatchObject({ reachable: true, count: 0 });
  expect(snapshot(home)).toEqual({});
});

test(".env beats the environment, and a value from memdesk's environment is marked", async () => {
  const env = { RETAINDB_PROJECT: 'outer', RETAINDB_API_KEY: KEY };
  const { settings } = await statusOf('retaindb', { '.env': '\ufeffexport RETAINDB_PROJECT="inner"\r\n' }, { env });
  expect(settings).toMatchObject([
    { name: 'key', isSet: true, inherited: true },
    {},
    { value: 'inner', inherited: false },
    {},
  ]);
  expect(json(settings)).not.toContain(KEY);
});

test("one provider's broken file hides no other, and its error quotes nothing", async () => {
  const { ctx } = testHome({ 'mem0.json': `\n{\n  "api_key": "${KEY}",\n}` });
  const { providers } = await readProviderStatus(ctx, { profile });
  expect(providers.filter(({ problem }) => problem)).toMatchObject([
    { name: 'mem0', problem: { code: 'config_invalid', details: { line: 4 } } },
  ]);
  expect(json(providers)).not.toContain(KEY);
});

test('with a broken config no store is guessed at', async () => {
  const { ctx } = testHome({ 'config.yaml': 'memory: [' });
  await expect(addMemory(ctx, { profile, provider: 'holographic', text: 'x' })).rejects.toMatchObject({
    code: 'config_invalid',
  });
});

test('an endpoint is shown without its password or query', async () => {
  const status = await statusOf('openviking', {
    '.env': 'OPENVIKING_ENDPOINT=https://me:hunter2@example.invalid/ov/?k=abc',
  });
  expect([status.values.endpoint, status.leavesMachine]).toEqual(['https://example.invalid/ov', 'yes']);
});

describe('Honcho', () => {
  test("takes the host's block, then the top level, then the environment", async () => {
    const file = json({ workspace: 'top', peerName: 'Top', hosts: { 'hermes.coder': { workspace: 'own' } } });
    const options = { name: 'coder', env: { HONCHO_URL: 'https://env.invalid' } };
    expect(await valuesOf('honcho', { '../.honcho/config.json': file }, options)).toMatchObject({
      workspace: 'own',
      user: 'Top',
      agent: 'hermes_coder',
      endpoint: 'https://env.invalid',
    });
  });

  test('reads only the first file that exists', async () => {
    const files = { 'honcho.json': json({ defaultHost: 'desk' }), '../.honcho/config.json': json({ apiKey: KEY }) };
    expect(await valuesOf('honcho', files)).toMatchObject({ key: false, workspace: 'desk' });
  });

  test('ranks endpoint.baseUrl above baseUrl', async () => {
    const file = json({ baseUrl: 'https://b.invalid', endpoint: { baseUrl: 'https://a.invalid' } });
    expect((await valuesOf('honcho', { 'honcho.json': file })).endpoint).toBe('https://a.invalid');
  });

  test("keeps the environment's key from a local server", async () => {
    const { ctx, server, write } = await setUp('honcho', { '.env': `HONCHO_API_KEY=${KEY}` });
    write('honcho.json', json({ baseUrl: server.url }));
    await checkProvider(ctx, { profile });
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test('asks for a user when none is set, lists them, and lets the user observe itself', async () => {
    const { ctx, server, write } = await setUp('honcho');
    write('honcho.json', json({ apiKey: KEY, baseUrl: server.url, observation: { ai: { observeOthers: false } } }));
    server.shelf.add('hermes/tg-42/tg-42', 'Likes rain.');
    await expect(listMemories(ctx, { profile, limit: 5 })).rejects.toMatchObject({ code: 'provider_needs_user' });
    expect(await listUsers(ctx, { profile })).toEqual({ users: ['tg-42'] });
    expect((await listMemories(ctx, { profile, limit: 5, user: 'tg-42' })).items).toMatchObject([
      { text: 'Likes rain.' },
    ]);
  });
});

test.each([
  [{ bank_id_template: 'h-{profile}-{user}', bank_id: 'plain' }, 'h-coder'],
  [{ bank_id_template: '{unknown}', bank_id: 'plain' }, 'plain'],
  [{ bank_id_template: 'h-{project}', bank_id: 'plain' }, 'h'],
  [{ banks: { hermes: { bankId: 'nested' } } }, 'nested'],
  [{}, 'hermes'],
  [undefined, 'from-env'],
])("Hindsight's bank with %o is %s", async (file, bank) => {
  const files = file ? { 'profiles/coder/hindsight/config.json': json(file) } : {};
  expect((await valuesOf('hindsight', files, { name: 'coder', env: { HINDSIGHT_BANK_ID: 'from-env' } })).bank).toBe(
    bank,
  );
});

test("Mem0's file overrides the environment, and its in-process mode can do nothing from here", async () => {
  const env = { MEM0_USER_ID: 'env-user', MEM0_AGENT_ID: 'env-agent' };
  const files = { 'mem0.json': json({ user_id: 'file-user', agent_id: '' }) };
  expect(await valuesOf('mem0', files, { env })).toMatchObject({ user: 'file-user', agent: 'env-agent' });
  const { capabilities, notes } = await statusOf('mem0', { 'mem0.json': json({ mode: 'oss' }) });
  expect([Object.values(capabilities).includes(true), notes]).toEqual([false, ['in_process']]);
});

test.each([
  ['1.0.0', { container_tag: 'hermes-{identity}', namespace: 'ignored' }, 'v4', 'hermes_coder'],
  ['2.0.0', { container_tag: '--hermes-{identity}' }, 'v5', 'hermes_coder'],
  ['2.0.0', { container_tag: 'old', namespace: 'team:a-{identity}' }, 'v5', 'team:a-coder'],
])('Supermemory %s with %o', async (version, file, api, namespace) => {
  const own = Object.entries({ ...pluginFiles('supermemory', version), 'supermemory.json': json(file) });
  const files = Object.fromEntries(own.map(([name, text]) => [`profiles/coder/${name}`, text]));
  expect(await valuesOf('supermemory', files, { name: 'coder' })).toMatchObject({ api, namespace });
});

test("RetainDB's project follows the profile's folder", async () => {
  expect((await valuesOf('retaindb', {})).project).toBe('default');
  expect((await valuesOf('retaindb', {}, { name: 'coder' })).project).toBe('hermes-coder');
  expect((await valuesOf('retaindb', { 'config.yaml': 'memory: {retaindb: {project: own}}' })).project).toBe('own');
});

describe('OpenViking', () => {
  test('reads ovcli.conf only when told to', async () => {
    const cli = { '../.openviking/ovcli.conf': json({ url: 'https://cli.invalid' }) };
    const config = (linked) => ({
      'config.yaml': `memory: {openviking: {endpoint: "https://own.invalid", use_ovcli_config: ${linked}}}`,
    });
    expect((await valuesOf('openviking', { ...cli, ...config(false) })).endpoint).toBe('https://own.invalid');
    expect((await valuesOf('openviking', { ...cli, ...config(true) })).endpoint).toBe('https://cli.invalid');
  });

  test('follows ovcli_config_path, and in Quick Local takes its own file over any variable', async () => {
    const files = {
      '../work.conf': json({ url: 'localhost:2000' }),
      'openviking/ovcli.conf': json({ url: 'http://127.0.0.1:1940', root_api_key: KEY, actor_peer_id: 'hermes' }),
    };
    const linked = 'memory: {openviking: {use_ovcli_config: true, ovcli_config_path: ~/work.conf}}';
    expect((await valuesOf('openviking', { ...files, 'config.yaml': linked })).endpoint).toBe('http://localhost:2000');
    const quick = { ...files, 'config.yaml': 'memory: {openviking: {deployment: quick_local}}' };
    expect(await statusOf('openviking', quick, { env: { OPENVIKING_ENDPOINT: 'https://env.invalid' } })).toMatchObject({
      configured: true,
      values: { endpoint: 'http://127.0.0.1:1940', key: true, agent: 'hermes' },
    });
  });

  test("writes under the agent's peer for a Hermes from before the catalog", async () => {
    const { ctx, server } = await setUp('openviking', { 'hermes-agent/hermes_cli/main.py': '' });
    const { id } = await addMemory(ctx, { profile, text: 'Likes rain.' });
    expect(id).toMatch(/^viking:\/\/user\/ada\/peers\/hermes\/memories\/preferences\/mem_[0-9a-f]{12}\.md$/);
    expect(server.requests[0].headers['x-openviking-actor-peer']).toBe('hermes');
  });
});

test("$HERMES_HOME in Holographic's path is the profile's own folder", async () => {
  for (const variable of ['$HERMES_HOME', '${HERMES_HOME}']) {
    const files = { 'profiles/coder/config.yaml': `plugins:\n  hermes-memory-store:\n    db_path: ${variable}/f.db\n` };
    const { file } = await valuesOf('holographic', files, { name: 'coder', env: { HERMES_HOME: '/elsewhere' } });
    expect(file).toMatch(/profiles\/coder\/f\.db$/);
  }
});
