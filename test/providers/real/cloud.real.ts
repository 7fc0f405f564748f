// A cloud service cannot be run. Hermes's plugin, with the vendor's SDK, and our adapter meet the same stand-in.
import { expect, onTestFinished, test } from 'vitest';
import { addMemory } from '@/server/services/providers/add-memory';
import { QUESTION, roundTrip } from '../hermes-plugin';
import { profile, setUp } from '../setups';
import { withPlugin } from './vendor-home';
import { startVendorModel } from './vendor-model';

/** No setting moves Mem0's platform, so the SDK's client is given the stand-in's address. */
const aimMem0 = (url) => `
import functools, mem0
mem0.MemoryClient = functools.partial(mem0.MemoryClient, host="${url}")`;

test.each([
  ['supermemory v4', '/v4/profile', '/v3/documents', ['metadata', 'entityContext', 'customId']],
  ['mem0 platform', '/v3/memories/search/', '/v3/memories/add/', ['metadata']],
  ['retaindb', '/v1/context/query', '/v1/memory', ['session_id']],
])('%s: entries go both ways, by the same requests', async (name, recallPath, storePath, ownFields) => {
  const [base, model] = [await setUp(name), await startVendorModel()];
  onTestFinished(model.close);
  const { server, provider } = base;
  const home = withPlugin(base, provider, model, provider === 'mem0' ? aimMem0(server.url) : '');
  await roundTrip(home, home.plugin);

  function lastRequest(wanted) {
    const { method, query, headers, body } = server.requests.findLast(({ path }) => path === wanted);
    const shared = Object.entries(body).filter(([field]) => !ownFields.includes(field));
    return { method, query, key: headers.authorization, body: Object.fromEntries(shared) };
  }
  const text = 'Tyres need 5 bar.';
  const [theirRecall] = await home.plugin.run(QUESTION, home.plugin.storing(text));
  const theirs = [lastRequest(recallPath), lastRequest(storePath)];
  server.shelf.remove((row) => row.text === text);
  expect(await home.preview()).toBe(theirRecall);
  expect(lastRequest(recallPath)).toEqual(theirs[0]);
  await addMemory(home.ctx, { profile, text });
  expect(lastRequest(storePath)).toEqual(theirs[1]);
});
