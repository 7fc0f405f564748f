import fs from 'node:fs';
import { expect, it } from 'vitest';
import { parseEntries } from '@/server/rules/memory/entries';
import { listHistory } from '@/server/services/memory/history/list-history';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { faultAt } from './support/faults';
import { MEMORY, store, testHome } from './support/home';
import { startMemoryTool } from './support/memory-tool';

const [OLD, NEW] = ['first', store('first', 'second')];
const ownerWrites = async (ctx) =>
  (await listHistory(ctx, { profile: 'default', target: 'memory', limit: 50 })).revisions.filter(
    ({ actor }) => actor.kind === 'owner',
  );

it('loses none of 1,000 writes from each side against Hermes’s memory tool', { timeout: 300_000 }, async () => {
  const home = testHome({ [MEMORY]: '', 'config.yaml': 'memory: {memory_char_limit: 100000}' });
  const { ctx, read } = home;
  await ctx.db();
  const { saved: theirs, closed } = await startMemoryTool(home, 1000, 0.004);
  const ours = Array.from({ length: 1000 }, (_, number) => `memdesk ${number}`);
  for (const content of ours) {
    expect((await applyToolPayload(ctx, 'default', { target: 'memory', action: 'add', content })).success).toBe(true);
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  await closed;

  const entries = parseEntries(read(MEMORY));
  expect(theirs).toHaveLength(1000);
  expect(entries.toSorted()).toEqual([...ours, ...theirs].toSorted());
  // The two really did take turns.
  expect(entries.filter((entry, index) => entry[0] !== entries[index + 1]?.[0]).length).toBeGreaterThan(50);
});

it('leaves the old file or the new one when killed at each step of a save, and history agrees', async () => {
  const seen = new Set();
  for (let step = 1; ; step++) {
    const { ctx, cli, home, read, write, at } = testHome({ [MEMORY]: OLD });
    const { signal } = await cli(['memory', 'add', 'second'], faultAt(home, step));
    if (!signal) break;
    const text = read(MEMORY);
    expect([OLD, NEW]).toContain(text);
    seen.add(text);

    // Hermes writes before we look again, so the file's content cannot tell what happened.
    write(MEMORY, store(text, 'from Hermes'));
    expect(await ownerWrites(ctx), `step ${step}`).toHaveLength(text === NEW ? 1 : 0);
    await applyToolPayload(ctx, 'default', { target: 'memory', action: 'add', content: 'third' });
    expect(fs.readdirSync(at('memories'))).toEqual(['MEMORY.md', 'MEMORY.md.lock']);
  }
  expect(seen).toEqual(new Set([OLD, NEW]));
});

it('says that the disk is full, and changes nothing, whichever step finds it so', async () => {
  let refusals = 0;
  for (let step = 1; ; step++) {
    const { ctx, cli, home, read, at } = testHome({ [MEMORY]: OLD });
    const result = await cli(['memory', 'add', 'second', '--json'], faultAt(home, step, 'ENOSPC'));
    if (!result.stderr.includes('fault at')) break;
    expect(read(MEMORY), `step ${step}`).toBe(result.code === 0 ? NEW : OLD);
    expect(await ownerWrites(ctx)).toHaveLength(result.code === 0 ? 1 : 0);
    expect(fs.readdirSync(at('memories')).filter((name) => name.endsWith('.tmp'))).toEqual([]);
    if (result.code === 0) continue;
    refusals++;
    expect(result.json().error).toMatchObject({
      code: 'disk_full',
      message: expect.stringContaining('Free some space'),
    });
  }
  expect(refusals).toBeGreaterThan(4);
});
