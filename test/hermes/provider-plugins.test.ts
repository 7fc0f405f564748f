// The plugins that need no vendor's SDK. `npm run test:providers` runs the rest, and the vendors' own servers.
import { expect, test } from 'vitest';
import { addMemory } from '@/server/services/providers/add-memory';
import { recall } from '@/server/services/providers/recall';
import { moveAll, MOVED, QUESTION, realPlugin, roundTrip } from '../providers/hermes-plugin';
import { profile, setUp } from '../providers/setups';

const ours = async ({ ctx }, query) => (await recall(ctx, { profile, query })).text;

test.each(['holographic', 'mem0 self-hosted', 'retaindb', 'byterover'])(
  "%s: Hermes's plugin recalls what we move, as our preview shows, and we show what it stores",
  async (name) => {
    const home = await setUp(name);
    const plugin = realPlugin(home, home.provider);
    await roundTrip(home, plugin);
    expect(await plugin.run(QUESTION)).toEqual([await ours(home, QUESTION)]);
  },
);

test("OpenViking's plugin recalls what we move, as our preview shows", async () => {
  const home = await setUp('openviking');
  const plugin = realPlugin(home, 'openviking');
  await moveAll(home);
  const [theirs] = await plugin.run(QUESTION);
  expect(theirs).toContain(MOVED[0]);
  expect(await ours(home, QUESTION)).toBe(theirs);
});

test("RetainDB's plugin cuts a long memory, which therefore stays, and shows one of two in Chinese", async () => {
  const home = await setUp('retaindb');
  const plugin = realPlugin(home, 'retaindb');
  home.env.MEMDESK_PROVIDER_TIMEOUT = '2';
  const long = `The boiler ${'is very old and '.repeat(20)}runs on gas.`;
  await expect(moveAll(home, [long])).rejects.toMatchObject({ code: 'provider_not_recalled' });
  await home.seed(['猫叫汤圆。', '狗叫馒头。']);
  const [theirs] = await plugin.run('boiler 汤圆');
  expect(theirs).not.toMatch(/gas|汤圆/);
  expect(await ours(home, 'boiler 汤圆')).toBe(theirs);
});

test("an entry leaves for Holographic only if its plugin's search finds it, and a Chinese word finds one", async () => {
  const home = await setUp('holographic');
  const plugin = realPlugin(home, 'holographic');
  home.env.MEMDESK_PROVIDER_TIMEOUT = '0.3';
  const entries = ['pre-commit: ruff-format', 'Runs pre-commit first.', 'UTC+8', 'C++ > C#', '~/src/app', 'Tall.'];
  const left = [];
  for (const entry of entries)
    left.push(
      await moveAll(home, [entry]).then(
        () => true,
        ({ code }) => code !== 'provider_not_recalled' && code,
      ),
    );
  await addMemory(home.ctx, { profile, text: MOVED[1] });
  const [byWord, ...recalled] = await plugin.run(['fact_store', { action: 'search', query: '今年' }], ...entries);
  expect(left).toEqual(entries.map((entry, at) => recalled[at].includes(entry)));
  expect(left).toContain(false);
  expect(JSON.parse(byWord).results).toMatchObject([{ content: MOVED[1] }]);
});
