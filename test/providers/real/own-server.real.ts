// Honcho's and Mem0's servers are published only as source, so these run on one that you have started on loopback.
import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { isLoopback } from '@/server/providers/endpoint';
import { QUESTION, roundTrip } from '../hermes-plugin';
import { expectHealthyAndEmpty, expectSearchAndDelete, vendorHome } from './vendor-home';
import { startVendorModel } from './vendor-model';

const { TEST_HONCHO_URL, TEST_MEM0_URL, TEST_MEM0_KEY } = process.env;

async function open(provider, url, settings) {
  expect(isLoopback(url)).toBe(true);
  const model = await startVendorModel();
  onTestFinished(model.close);
  const home = vendorHome(provider, model, { [`${provider}.json`]: settings });
  await expectHealthyAndEmpty(home);
  return home;
}

test.runIf(TEST_HONCHO_URL).each([true, false])('Honcho, where the agent observes the user: %s', async (observes) => {
  const home = await open('honcho', TEST_HONCHO_URL, {
    baseUrl: TEST_HONCHO_URL,
    workspace: randomUUID(),
    peerName: 'The User',
    observation: { ai: { observeOthers: observes } },
  });
  await roundTrip(home, home.plugin);
  expect((await home.plugin.run(QUESTION))[0]).toContain(await home.preview());
  await expectSearchAndDelete(home);
});

test.runIf(TEST_MEM0_URL)('Mem0', async () => {
  const home = await open('mem0', TEST_MEM0_URL, {
    host: TEST_MEM0_URL,
    api_key: TEST_MEM0_KEY,
    user_id: randomUUID(),
  });
  await roundTrip(home, home.plugin);
  expect(await home.plugin.run(QUESTION)).toEqual([await home.preview()]);
  await expectSearchAndDelete(home);
});
