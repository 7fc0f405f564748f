import { expect } from 'vitest';
import { deleteMemory, listMemories, searchProvider } from '@/server/services/providers/memories';
import { checkProvider } from '@/server/services/providers/provider-status';
import { recall } from '@/server/services/providers/recall';
import { testHome } from '../../support/home';
import { installed } from '../../support/outside-tools';
import { listed, MOVED, QUESTION, realPlugin } from '../hermes-plugin';
import { profile } from '../setups';
import { sealed } from './servers';

/** A home with one provider active, and Hermes's own plugin for it. An object in `files` is written as JSON. */
export function vendorHome(provider, model, files = {}) {
  const home = testHome({ 'SOUL.md': '', 'config.yaml': `memory:\n  provider: ${provider}\n` });
  for (const [name, data] of Object.entries(files))
    home.write(name, typeof data === 'string' ? data : JSON.stringify(data));
  return withPlugin(home, provider, model);
}

export function withPlugin(home, provider, model, before) {
  Object.assign(home.env, sealed(model));
  return {
    ...home,
    plugin: realPlugin(home, provider, { interpreter: installed('hermes/bin/python'), before }),
    preview: async (query = QUESTION) => (await recall(home.ctx, { profile, query })).text,
  };
}

export async function expectHealthyAndEmpty(home) {
  expect(await checkProvider(home.ctx, { profile })).toMatchObject({ reachable: true });
  expect([await listed(home), await home.preview()]).toEqual(['', '']);
}

export async function expectSearchAndDelete(home) {
  const { ctx } = home;
  const found = await searchProvider(ctx, { profile, query: QUESTION });
  expect(found.items.map(({ text }) => text).join()).toContain(MOVED[0]);
  const { items } = await listMemories(ctx, { profile, limit: 100 });
  const { id } = items.find(({ text, deletable }) => deletable && text.includes(MOVED[0]));
  await deleteMemory(ctx, { profile, id });
  await expect.poll(() => home.preview()).not.toContain(MOVED[0]);
  expect(await listed(home)).toContain(MOVED[1]);
}
