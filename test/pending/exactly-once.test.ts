import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { renderSkill } from '@/server/hermes/skills';
import { approvePending } from '@/server/services/pending/approve-pending';
import { listDecisions } from '@/server/services/pending/list-decisions';
import { listPending } from '@/server/services/pending/list-pending';
import { rejectPending } from '@/server/services/pending/reject-pending';
import { resolveClaim } from '@/server/services/pending/resolve-claim';
import { undoDecision } from '@/server/services/pending/undo-decision';
import { withLock } from '@/server/system/lock';
import { faultAt } from '../support/faults';
import { MEMORY, store, testHome } from '../support/home';
import { add, idOf, patch, queueOf, staged } from '../support/pending';
import { treeOf } from '../support/skills';

const profile = 'default';
const id = idOf(1);
const RECORD = `pending/memory/${id}.json`;
// Its old_text is still there afterwards, so nothing but memdesk's care stops a second application.
const FILES = { [MEMORY]: 'Likes tea.', ...queueOf(patch('tea', 'green tea')) };
const ONCE = 'Likes green tea.';
const SLOW = 300_000;

const decisions = async (ctx) => (await listDecisions(ctx, { profile, limit: 9 })).decisions;

/** Runs a command with a fault at its first file call, then its second, and so on until it gets through untouched. */
async function atEachStep({ files = FILES, args, errno, prepare }, check) {
  let step = 1;
  for (; ; step++) {
    const home = testHome(files);
    await prepare?.(home);
    const run = await home.cli(args, faultAt(home.home, step, errno));
    if (!run.signal && !run.stderr.includes('fault at')) {
      expect(run.code).toBe(0);
      break;
    }
    await check(home, run);
  }
  expect(step).toBeGreaterThan(5);
}

it('applies a record once when the page, REST and the CLI approve it together', async () => {
  const { serve, cli, read, ctx } = testHome(FILES);
  const { api } = await serve();
  const viaRest = async (delay) => {
    await sleep(delay);
    return (await api('POST', `/profiles/default/pending/${id}/approve`, {})).status === 200;
  };
  const viaCli = async () => (await cli(['pending', 'approve', id])).code === 0;
  const successes = await Promise.all([viaCli(), viaCli(), viaCli(), viaRest(300), viaRest(300), viaRest(300)]);
  expect(successes.filter(Boolean)).toHaveLength(1);
  expect(read(MEMORY)).toBe(ONCE);
  expect(await decisions(ctx)).toHaveLength(1);
});

it('lets only one of a simultaneous approval and rejection happen, and tells the other', async () => {
  const { ctx, read } = testHome(FILES);
  const [approval, rejection] = await Promise.allSettled([
    approvePending(ctx, { profile, id }),
    rejectPending(ctx, { profile, id }),
  ]);
  const approved = approval.status === 'fulfilled';
  expect(approved ? rejection : approval).toMatchObject({ reason: { code: 'pending_decided' } });
  expect(read(MEMORY)).toBe(approved ? ONCE : FILES[MEMORY]);
});

it('loses no write when different records are approved together', async () => {
  const texts = ['One.', 'Two.', 'Three.', 'Four.'];
  const { cli, read } = testHome(queueOf(...texts.map((text) => add(text))));
  await Promise.all(texts.map((_, index) => cli(['pending', 'approve', idOf(index + 1)])));
  expect(read(MEMORY).split(store('', '')).sort()).toEqual(texts.toSorted());
});

describe('a fault at each file call', { timeout: SLOW }, () => {
  it('of a killed approval leaves the record or its effect, and a retry ends with one application', async () => {
    const seen = new Set();
    await atEachStep({ args: ['pending', 'approve', id] }, async ({ ctx, read, at }) => {
      const landed = read(MEMORY) === ONCE;
      const left = fs.readdirSync(at('pending/memory')).map((name) => name.split('.').at(-1));
      seen.add(`${landed ? 'written' : 'unwritten'} ${left.join()}`);
      const retry = await approvePending(ctx, { profile, id }).catch((error) => error);
      expect(retry).toMatchObject(landed ? { code: 'pending_decided' } : { outcome: 'approved' });
      expect(read(MEMORY)).toBe(ONCE);
      expect(fs.readdirSync(at('pending/memory'))).toEqual([]);
      expect(await decisions(ctx)).toMatchObject([{ changes: [{ after: ONCE }] }]);
    });
    // Once written, the record is never again a .json file that Hermes could replay.
    expect(seen).toEqual(new Set(['unwritten json', 'unwritten claim', 'written claim', 'written ']));
  });

  it('of an approval on a full disk succeeds only if it wrote, and otherwise keeps the record', async () => {
    await atEachStep({ args: ['pending', 'approve', id], errno: 'ENOSPC' }, async ({ ctx, read }, { code }) => {
      expect(read(MEMORY)).toBe(code === 0 ? ONCE : FILES[MEMORY]);
      const { items, claims } = await listPending(ctx, { profile });
      expect({ items: items.length, claims }).toEqual({ items: code === 0 ? 0 : 1, claims: [] });
    });
  });

  it('of a killed rejection leaves the record in the queue or in the log', async () => {
    await atEachStep({ args: ['pending', 'reject', id] }, async ({ ctx, read }) => {
      const { items } = await listPending(ctx, { profile });
      expect(items.length + (await decisions(ctx)).length).toBe(1);
      if (items.length === 0) await undoDecision(ctx, { profile });
      expect(read(RECORD)).toBe(FILES[RECORD]);
    });
  });

  it('of a killed undo is finished by running it again', async () => {
    const prepare = ({ ctx }) => approvePending(ctx, { profile, id });
    await atEachStep({ args: ['pending', 'undo'], prepare }, async ({ ctx, read }) => {
      if (!(await decisions(ctx))[0].undoneAt) await undoDecision(ctx, { profile });
      expect([read(MEMORY), read(RECORD)]).toEqual([FILES[MEMORY], FILES[RECORD]]);
    });
  });

  it('of a killed skill approval ends with every file written once, and one decision', async () => {
    const content = renderSkill({ name: 'tea', description: 'Use for tea.', body: 'Likes tea.' });
    const operations = [
      { action: 'patch', name: 'tea', old_string: 'Likes', new_string: 'Likes green' },
      { action: 'create', name: 'rice', content },
      { action: 'remove_file', name: 'tea', file_path: 'references/old.md' },
    ];
    const files = {
      'skills/tea/SKILL.md': content,
      'skills/tea/references/old.md': 'Old.',
      ...staged(id, { action: 'batch', operations }, { subsystem: 'skills' }),
    };
    await atEachStep({ files, args: ['pending', 'approve', id] }, async ({ ctx, at }) => {
      if ((await listPending(ctx, { profile })).skills.length > 0) await approvePending(ctx, { profile, id });
      expect(treeOf(at('skills'))).toEqual({
        tea: '(folder)',
        'tea/SKILL.md': content.replace('Likes', 'Likes green'),
        rice: '(folder)',
        'rice/SKILL.md': content,
      });
      expect(await decisions(ctx)).toHaveLength(1);
    });
  });
});

it('does not replay an approved record that comes back, unless the store came back with it', async () => {
  const { ctx, write, read } = testHome(FILES);
  await approvePending(ctx, { profile, id });
  write(RECORD, FILES[RECORD]);
  await expect(approvePending(ctx, { profile, id })).rejects.toMatchObject({ code: 'pending_replayed' });
  write(MEMORY, FILES[MEMORY]);
  await approvePending(ctx, { profile, id });
  expect(read(MEMORY)).toBe(ONCE);
});

it("waits for Hermes's lock on the queue, and then respects the claim that it made", async () => {
  const { ctx, at, read } = testHome(FILES);
  await ctx.db();
  let approval;
  await withLock(at('pending/memory'), async () => {
    approval = approvePending(ctx, { profile, id }).catch((error) => error);
    await sleep(200);
    fs.renameSync(at(RECORD), at(`pending/memory/${id}.applying.json`));
  });
  expect(await approval).toMatchObject({ code: 'pending_claimed' });
  expect(read(MEMORY)).toBe(FILES[MEMORY]);
});

describe("a claim of Hermes's that was left over", () => {
  const claimed = (memory) => testHome({ [MEMORY]: memory, [`pending/memory/${id}.applying.json`]: FILES[RECORD] });

  it('is shown apart, cannot be rejected, and can be requeued', async () => {
    const { ctx, read } = claimed('Likes tea.');
    expect(await listPending(ctx, { profile })).toMatchObject({ items: [], claims: [{ id, looksApplied: false }] });
    await expect(rejectPending(ctx, { profile, id })).rejects.toMatchObject({ code: 'pending_claimed' });
    await resolveClaim(ctx, { profile, id, resolution: 'requeue' });
    expect(read(RECORD)).toBe(FILES[RECORD]);
  });

  it('is not resolved through the other queue', async () => {
    const { ctx } = claimed('Likes tea.');
    const resolving = resolveClaim(ctx, { profile, id, subsystem: 'skills', resolution: 'discard' });
    await expect(resolving).rejects.toMatchObject({ code: 'pending_not_found' });
    expect((await listPending(ctx, { profile })).claims).toMatchObject([{ id }]);
  });

  it('can be discarded, and is kept in the log', async () => {
    const { ctx, at, read } = claimed(ONCE);
    expect((await listPending(ctx, { profile })).claims).toMatchObject([{ looksApplied: true }]);
    await resolveClaim(ctx, { profile, id, resolution: 'discard' });
    expect(fs.readdirSync(at('pending/memory'))).toEqual([]);
    expect(read(MEMORY)).toBe(ONCE);
    expect(await decisions(ctx)).toMatchObject([{ outcome: 'discarded', texts: ['green tea'] }]);
  });
});

it("leaves a claim from another memdesk's data folder to the owner", async () => {
  const { ctx } = testHome({ [`pending/memory/${id}.memdesk-${crypto.randomUUID()}.claim`]: FILES[RECORD] });
  expect(await listPending(ctx, { profile })).toMatchObject({ items: [], claims: [{ id }] });
});
