import { describe, expect, test } from 'vitest';
import { PROVIDER_NAMES } from '@/server/rules/providers/names';
import { addMemory } from '@/server/services/providers/add-memory';
import { deleteMemory, listMemories, searchProvider } from '@/server/services/providers/memories';
import { moveToProvider } from '@/server/services/providers/move-to-provider';
import { checkProvider, readProviderStatus } from '@/server/services/providers/provider-status';
import { recall } from '@/server/services/providers/recall';
import { MEMORY, snapshot, store } from '../support/home';
import { EVERY_SETUP, profile, SERVED, setUp } from './setups';

const KETTLE = 'The kettle is descaled on the first Sunday.';
const AWKWARD = '--help 猫叫汤圆 "quoted" \'too\' $(touch x) <b>50%</b> 🐈\nsecond line';
const texts = async (ctx) => (await listMemories(ctx, { profile, limit: 1000 })).items.map(({ text }) => text);

test('the suite covers all eight providers', () => {
  const covered = new Set(EVERY_SETUP.map((name) => SERVED[name]?.provider ?? name));
  expect([...covered].sort()).toEqual([...PROVIDER_NAMES].sort());
});

describe.each(EVERY_SETUP)('%s', (name) => {
  const canDelete = name !== 'byterover';

  test('is described without being contacted, and is healthy when checked', async () => {
    const { ctx, provider, server } = await setUp(name);
    const { providers } = await readProviderStatus(ctx, { profile });
    expect(providers.find((one) => one.active)).toMatchObject({
      name: provider,
      installed: true,
      configured: true,
      reachable: null,
      capabilities: { health: true, list: true, search: true, store: true, delete: canDelete, recall: true },
    });
    expect(server?.requests ?? []).toEqual([]);
    expect(await checkProvider(ctx, { profile })).toMatchObject({ provider, reachable: true });
  });

  test('has nothing to list, find or recall at first, and looking changes nothing', async () => {
    const { ctx, home } = await setUp(name);
    const before = snapshot(home);
    expect(await texts(ctx)).toEqual([]);
    expect((await searchProvider(ctx, { profile, query: 'kettle' })).items).toEqual([]);
    expect(await recall(ctx, { profile, query: 'kettle descaled' })).toMatchObject({
      text: '',
      chars: 0,
      spilled: false,
    });
    expect(snapshot(home)).toEqual(before);
  });

  test('stores a text word for word, and only once', async () => {
    const { ctx } = await setUp(name);
    const first = await addMemory(ctx, { profile, text: AWKWARD });
    expect(first.outcome).toBe('stored');
    expect(await addMemory(ctx, { profile, text: AWKWARD })).toMatchObject({ outcome: 'already_held', id: first.id });
    expect(await texts(ctx)).toEqual([AWKWARD]);
  });

  test('searches and recalls in English and Chinese', async () => {
    const { ctx, seed } = await setUp(name);
    await seed([KETTLE, '我家的猫叫汤圆。', 'Tyres need 5 bar.']);
    const found = async (query) => (await searchProvider(ctx, { profile, query })).items.map(({ text }) => text);
    expect(await found('kettle')).toEqual([KETTLE]);
    expect(await found('汤圆')).toEqual(['我家的猫叫汤圆。']);
    expect((await recall(ctx, { profile, query: 'kettle descaled' })).text).toContain(KETTLE);
  });

  test('follows pages, and resumes from a cursor', async () => {
    const { ctx, seed } = await setUp(name);
    const all = Array.from({ length: 205 }, (_, index) => `Fact number ${index}`);
    await seed(all);
    expect((await texts(ctx)).sort()).toEqual(all.toSorted());
    const first = await listMemories(ctx, { profile, limit: 130 });
    const rest = await listMemories(ctx, { profile, limit: 130, cursor: first.nextCursor });
    expect([first.items.length, rest.items.length, rest.nextCursor]).toEqual([130, 75, undefined]);
    expect(new Set([...first.items, ...rest.items].map(({ id }) => id)).size).toBe(205);
  });

  test(canDelete ? 'deletes one memory, whether listed or found' : 'says that it cannot delete', async () => {
    const { ctx, seed } = await setUp(name);
    await seed([KETTLE, 'Tyres need 5 bar.', 'This one stays.']);
    const listed = (await listMemories(ctx, { profile, limit: 10 })).items.find(({ text }) => text === KETTLE);
    expect(listed.deletable).toBe(canDelete);
    if (!canDelete) {
      await expect(deleteMemory(ctx, { profile, id: listed.id })).rejects.toMatchObject({
        code: 'provider_unsupported',
      });
      return;
    }
    await deleteMemory(ctx, { profile, id: listed.id });
    const [found] = (await searchProvider(ctx, { profile, query: 'tyres' })).items;
    await deleteMemory(ctx, { profile, id: found.id });
    expect(await texts(ctx)).toEqual(['This one stays.']);
    await expect(deleteMemory(ctx, { profile, id: listed.id })).rejects.toThrow(/has no memory|Memory not found/);
  });

  test('takes an entry out of the memory file', async () => {
    const { ctx, read } = await setUp(name, { [MEMORY]: store('Stays.', KETTLE) });
    expect(await moveToProvider(ctx, { profile, target: 'memory', entries: [KETTLE] })).toMatchObject({ removed: 1 });
    expect(read(MEMORY)).toBe('Stays.');
    expect(await texts(ctx)).toEqual([KETTLE]);
  });
});

test.each(EVERY_SETUP.filter((name) => name !== 'byterover'))(
  '%s sends no delete for an id that could mean everything',
  async (name) => {
    const { ctx, seed, server } = await setUp(name);
    await seed([KETTLE]);
    for (const id of ['', ' ', '.', '..', '/', 'a/..', 'viking://user/ada/memories']) {
      await expect(deleteMemory(ctx, { profile, id })).rejects.toMatchObject({ code: 'provider_bad_id' });
    }
    expect(server?.requests ?? []).toEqual([]);
    expect(await texts(ctx)).toEqual([KETTLE]);
  },
);

test.each(Object.keys(SERVED))("%s keeps to the profile's own scope", async (name) => {
  const { ctx, server, scope } = await setUp(name);
  server.shelf.add(`${scope}-other`, 'The kettle of somebody else.');
  await addMemory(ctx, { profile, text: KETTLE });
  expect(server.shelf.in(scope).map(({ text }) => text)).toEqual([KETTLE]);
  expect(await texts(ctx)).toEqual([KETTLE]);
});
