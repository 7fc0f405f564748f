import path from 'node:path';
import { expect, test } from 'vitest';
import { openDemo } from '@/server/services/demo/open-demo';
import { configureProvider } from '@/server/services/providers/configure-provider';
import { describeMove } from '@/server/services/providers/move-to-provider';
import { planInstall } from '@/server/services/providers/plugins/plan-install';
import { readProviderStatus } from '@/server/services/providers/provider-status';
import { previewRecall } from '@/server/services/providers/recall';
import { testHome } from '../support/home';
import { profile, setUp } from './setups';
import { installBrv } from './stand-ins/programs';
import { KEY, Reply } from './stand-ins/server';

const FACT = '门禁密码每季度换一次。';

test('REST adds, lists, searches and deletes, even where an id is a URI', async () => {
  const { serve } = await setUp('openviking');
  const { api } = await serve();
  const base = '/profiles/default/providers/active';
  const { body: added } = await api('POST', `${base}/memories`, { text: FACT });
  expect((await api('GET', `${base}/memories`)).body).toMatchObject({
    items: [{ id: added.id, text: FACT }],
    total: 1,
  });
  expect((await api('GET', `${base}/search?query=${encodeURIComponent('门禁')}`)).body.items).toHaveLength(1);
  expect((await api('DELETE', `${base}/memories/`)).status).toBe(405);
  expect((await api('DELETE', `${base}/memories/%20`)).status).toBe(400);
  expect((await api('POST', `${base}/memories`, { text: ' ' })).status).toBe(400);
  expect((await api('DELETE', `${base}/memories/${encodeURIComponent(added.id)}`)).status).toBe(200);
  expect((await api('GET', `${base}/memories`)).body.items).toEqual([]);
  expect((await api('GET', '/profiles/default/providers/nope/memories')).body.error.code).toBe('unknown_provider');
});

test('a running server contacts no provider until one is asked for', async () => {
  const { serve, server } = await setUp('hindsight');
  const { api } = await serve();
  for (const route of ['providers', 'providers/move', 'plugins', 'spill', 'spill/files', 'memory/memory']) {
    const { status, body } = await api('GET', `/profiles/default/${route}`);
    expect([route, status, JSON.stringify(body).includes(KEY)]).toEqual([route, 200, false]);
  }
  expect(server.requests).toEqual([]);
  expect((await api('GET', '/profiles/default/providers/hindsight/health')).body).toMatchObject({
    reachable: true,
    version: '0.9.1',
  });
});

test("two profiles share one store, and an agent's recall answers failures as results", async () => {
  const { serve, at } = testHome({ 'profiles/a/.env': '', 'profiles/b/.env': '', 'state.db': '' });
  const { api } = await serve();
  const recallIn = async (name, body) => (await api('POST', `/profiles/${name}/tools/recall`, body)).body;
  await api('POST', '/profiles/a/providers/active/memories', { text: FACT });
  expect(await recallIn('b', { query: '门禁' })).toMatchObject({ success: true, code: 'nothing_recalled', text: '' });
  await api('PATCH', '/profiles/b/providers/holographic/settings', {
    values: { file: at('profiles/a/memory_store.db') },
  });
  expect(await recallIn('b', { query: '门禁' })).toMatchObject({ success: true, text: expect.stringContaining(FACT) });
  expect(await recallIn('b', { query: 7 })).toMatchObject({ success: false, code: 'invalid_args' });
  expect(await recallIn('default', { query: '门禁' })).toMatchObject({ success: false, code: 'no_provider' });
});

test('the CLI adds, searches, deletes and checks, and exits 1 when the provider fails', async () => {
  const home = await setUp('retaindb');
  const { cli, server } = home;
  installBrv(home);
  const { id } = (await cli(['providers', 'add', '-', '--json'], { input: `${FACT}\x1b[2J` })).json();
  const { stdout } = await cli(['providers', 'search', '门禁']);
  expect([stdout.includes(FACT), stdout.includes('\x1b')]).toEqual([true, false]);
  expect((await cli(['providers', 'delete', ''])).code).toBe(2);
  expect((await cli(['providers', 'delete', id])).code).toBe(0);
  expect((await cli(['providers', 'status', '--check'])).stdout).toMatch(/\* +retaindb +installed 1\.0\.0 +yes +yes/);
  server.failWith(() => new Reply(403, { error: KEY }));
  const failed = await cli(['providers', 'recall', 'anything', '--json']);
  expect([failed.code, failed.json().error.code]).toEqual([1, 'provider_bad_key']);
});

test('the demo has a recall that spills, and takes no key, setting or program from outside', async () => {
  const outside = testHome({ '../.honcho/config.json': JSON.stringify({ apiKey: KEY }) });
  installBrv(outside);
  const ctx = await openDemo({ ...outside.env, MEM0_API_KEY: KEY, OPENVIKING_ENDPOINT: 'https://outside.invalid' });
  outside.onRemove(() => ctx.close());
  const { providers } = await readProviderStatus(ctx, { profile });
  expect(providers.filter(({ configured }) => configured)).toMatchObject([{ name: 'holographic', active: true }]);
  expect(describeMove(ctx, { profile }).available).toBe(true);
  expect((await previewRecall(ctx, { profile, query: 'orchard' })).spilled).toBe(true);
  expect(planInstall(ctx, { profile, name: 'mem0' }).blocker.code).toBe('provider_demo_sealed');
  const values = { file: path.join(outside.home, 'memory_store.db') };
  await expect(configureProvider(ctx, { profile, provider: 'holographic', values })).rejects.toMatchObject({
    code: 'provider_demo_sealed',
  });
});
