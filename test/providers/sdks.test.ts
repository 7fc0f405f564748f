import { Honcho } from '@honcho-ai/sdk';
import { HindsightClient } from '@vectorize-io/hindsight-client';
import Supermemory from 'supermemory';
import { expect, test, vi } from 'vitest';
import { addMemory } from '@/server/services/providers/add-memory';
import { listMemories } from '@/server/services/providers/memories';
import { recall } from '@/server/services/providers/recall';
import { profile, setUp } from './setups';
import { KEY } from './stand-ins/server';

// The stand-ins and the adapters come from the same descriptions, so they could share a mistake. Here each vendor's
// own client uses the same stand-in: it must read what the adapter stores, and the adapter what it stores.

const OURS = 'The ferry leaves at nine.';
const THEIRS = 'The ferry takes bicycles.';
const listed = async (ctx) => (await listMemories(ctx, { profile, limit: 10 })).items.map(({ text }) => text);

async function withOurs(name) {
  const home = await setUp(name);
  const { id } = await addMemory(home.ctx, { profile, text: OURS });
  return { ...home, id };
}

test("Honcho's SDK agrees with the adapter", async () => {
  const { ctx, server, id } = await withOurs('honcho');
  const agent = await new Honcho({ apiKey: KEY, baseURL: server.url, workspaceId: 'hermes', maxRetries: 0 }).peer(
    'hermes',
  );
  const conclusions = agent.conclusionsOf('Ada-L');
  expect((await conclusions.list()).items).toMatchObject([{ id, content: OURS }]);
  expect(await conclusions.query('ferry')).toMatchObject([{ content: OURS }]);
  const { representation } = await agent.context({ target: 'Ada-L', searchQuery: 'ferry' });
  expect((await recall(ctx, { profile, query: 'ferry' })).text).toBe(`## User Representation\n${representation}`);
  await conclusions.create({ content: THEIRS });
  await conclusions.delete(id);
  expect(await listed(ctx)).toEqual([THEIRS]);
});

test("Hindsight's SDK agrees with the adapter", async () => {
  const { ctx, server, id } = await withOurs('hindsight');
  const client = new HindsightClient({ baseUrl: server.url, apiKey: KEY });
  expect(await client.getVersion()).toMatchObject({ api_version: '0.9.1' });
  const { items } = await client.listMemories('hermes', { limit: 10 });
  expect(items).toMatchObject([{ id, text: OURS }]);
  expect(await client.getDocument('hermes', items[0].document_id)).toMatchObject({ original_text: OURS });
  expect((await client.recall('hermes', 'ferry', { types: ['observation'] })).results).toMatchObject([{ text: OURS }]);
  await client.retain('hermes', THEIRS);
  expect(await listed(ctx)).toEqual([THEIRS, OURS]);
});

test("Mem0's SDK agrees with the adapter, and sends no telemetry", async () => {
  // It reads this as it loads.
  vi.stubEnv('MEM0_TELEMETRY', 'false');
  const { MemoryClient } = await import('mem0ai');
  const { ctx, server, id } = await withOurs('mem0 platform');
  const client = new MemoryClient({ apiKey: KEY, host: server.url });
  const filters = { user_id: 'hermes-user' };
  await client.ping();
  expect((await client.getAll({ filters, page: 1, pageSize: 10 })).results).toMatchObject([{ id, memory: OURS }]);
  expect((await client.search('ferry', { filters, topK: 5 })).results).toMatchObject([{ memory: OURS }]);
  await client.add([{ role: 'user', content: THEIRS }], { userId: 'hermes-user', infer: false });
  await client.delete(id);
  expect(await listed(ctx)).toEqual([THEIRS]);
  // In this test every fetch lands on the stand-in, whatever its host.
  expect(server.requests.filter(({ path }) => !/^\/v[13]\//.test(path))).toEqual([]);
});

test("Supermemory's SDK agrees with the v4 adapter", async () => {
  const { ctx, server } = await withOurs('supermemory v4');
  const client = new Supermemory({ apiKey: KEY, baseURL: server.url, maxRetries: 0 });
  const containerTag = 'hermes';
  expect(await client.profile({ containerTag })).toMatchObject({ profile: { static: [], dynamic: [] } });
  const { memories } = await client.documents.list({ containerTags: [containerTag], includeContent: true });
  expect(memories).toMatchObject([{ content: OURS }]);
  const { results } = await client.search.memories({ q: 'ferry', containerTag });
  expect(await client.memories.forget({ containerTag, id: results[0].id })).toMatchObject({ forgotten: true });
  const { id } = await client.documents.add({ content: THEIRS, containerTags: [containerTag] });
  expect(await listed(ctx)).toEqual([THEIRS]);
  await client.documents.delete(id);
  expect(await listed(ctx)).toEqual([]);
});
