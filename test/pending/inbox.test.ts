import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { parseRecord } from '@/server/hermes/pending-record';
import { pinnedOperations, stageMemoryWrite } from '@/server/hermes/pending-stage';
import { resolveProfile } from '@/server/hermes/profiles';
import { runOperations } from '@/server/rules/memory/batch';
import { reviewProposal } from '@/server/rules/pending/review';
import { openDemo } from '@/server/services/demo/open-demo';
import { approvePending } from '@/server/services/pending/approve-pending';
import { countPending } from '@/server/services/pending/count-pending';
import { listPending } from '@/server/services/pending/list-pending';
import { rejectPending } from '@/server/services/pending/reject-pending';
import { undoDecision } from '@/server/services/pending/undo-decision';
import { MEMORY, snapshot, store, testHome, USER } from '../support/home';
import { add, batch, idOf, patch, queueOf, remove, replace, staged } from '../support/pending';

const profile = 'default';
const statuses = async (ctx) => (await listPending(ctx, { profile })).items.map(({ status }) => status);

it('lists oldest first with the size afterwards, and changes nothing', async () => {
  const { ctx, home } = testHome({
    [MEMORY]: 'Likes tea.',
    ...staged('ffffffff', add('喜欢猫', 'user'), { created_at: 5, origin: 'foreground' }),
    ...queueOf({ action: 'remove', old_text: 'tea' }, remove('coffee')),
  });
  const before = snapshot(home);
  expect((await listPending(ctx, { profile })).items).toMatchObject([
    { id: 'ffffffff', target: 'user', origin: 'foreground', status: 'ready', usedAfter: 3 },
    { id: idOf(1), target: 'memory', status: 'ready', usedAfter: 0, changes: [{ before: 'Likes tea.' }] },
    { id: idOf(2), status: 'stale', usedAfter: null },
  ]);
  expect(snapshot(home)).toEqual(before);
});

it('judges a listed record again once it, its store or the limit has changed', async () => {
  const { ctx, write } = testHome({ [MEMORY]: 'Likes tea.', ...queueOf(remove('tea'), add('Plays the oboe.')) });
  // Only a record that has been at rest for a while is remembered.
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => vi.useRealTimers());
  expect(await statuses(ctx)).toEqual(['ready', 'ready']);
  write(MEMORY, 'Likes gin.');
  expect(await statuses(ctx)).toEqual(['stale', 'ready']);
  write(...Object.entries(queueOf(remove('Likes gin')))[0]);
  expect(await statuses(ctx)).toEqual(['ready', 'ready']);
  write('config.yaml', 'memory:\n  memory_char_limit: 20\n');
  expect(await statuses(ctx)).toEqual(['ready', 'over_budget']);
});

describe("faults from Hermes's issue tracker", () => {
  it('shows all that a partial replace would destroy, and can undo it (117952)', async () => {
    const { ctx, read } = testHome({ [MEMORY]: 'A. B. C.', ...queueOf(replace('B.', 'D.')) });
    expect((await listPending(ctx, { profile })).items).toMatchObject([
      { changes: [{ before: 'A. B. C.', after: 'D.' }], warnings: [{ code: 'drops_rest', dropped: ['A.', 'C.'] }] },
    ]);
    const { decision } = await approvePending(ctx, { profile, id: idOf(1) });
    expect(read(MEMORY)).toBe('D.');
    await undoDecision(ctx, { profile, id: decision });
    expect(read(MEMORY)).toBe('A. B. C.');
  });

  it('warns of a batch that empties the store, but not of a single remove (103419)', async () => {
    const { ctx } = testHome({ [MEMORY]: 'Only note.', ...queueOf(batch(remove('Only')), remove('Only')) });
    expect((await listPending(ctx, { profile })).items).toMatchObject([
      { status: 'ready', warnings: [{ code: 'empties_store' }] },
      { status: 'ready', warnings: [] },
    ]);
  });

  it('counts and dates the queue of every profile with approval off (117894)', () => {
    const [record] = Object.values(staged(idOf(1), add('Unseen.'), { created_at: 1_600_000_000 }));
    const { ctx } = testHome({
      'profiles/work/config.yaml': 'memory:\n  write_approval: false\n',
      [`profiles/work/pending/memory/${idOf(1)}.json`]: record,
    });
    expect(countPending(ctx)).toEqual({
      total: 1,
      profiles: [
        { name: 'default', count: 0 },
        { name: 'work', count: 1, oldestAt: '2020-09-13T12:26:40.000Z' },
      ],
    });
  });

  it.each([
    ['is gone', 'elm'],
    ['is still in the new text', 'Host is'],
  ])('groups reworded proposals, and the loser goes stale when their old_text %s (81671)', async (_name, quoted) => {
    const { ctx, read } = testHome({
      [MEMORY]: 'Host is elm.',
      ...queueOf(replace(quoted, 'Host is oak.'), replace(quoted, 'Host is now oak.'), replace('oak', 'Host is ash.')),
    });
    const rival = { status: 'ready', group: idOf(1), competes: true };
    expect((await listPending(ctx, { profile })).items).toMatchObject([rival, rival, { status: 'stale' }]);
    const { decision } = await approvePending(ctx, { profile, id: idOf(1) });
    // The third was written for the new text, so it is a follow-up and not a rival.
    expect(await statuses(ctx)).toEqual(['stale', 'ready']);
    await expect(approvePending(ctx, { profile, id: idOf(2) })).rejects.toMatchObject({ details: { status: 'stale' } });
    expect(read(MEMORY)).toBe('Host is oak.');
    await undoDecision(ctx, { profile, id: decision });
    expect(await statuses(ctx)).toEqual(['ready', 'ready', 'stale']);
  });

  it.each([
    ['a tool of its own', { tool: 'remember', content: 'Foreign.' }, {}],
    ['a key of its own beside a known action', { action: 'add', content: 'Foreign.', importance: 0.5 }, {}],
    ['a target of its own', add('Foreign.', 'episodes'), {}],
    ['its name on the envelope', add('Foreign.'), { provider: 'other' }],
  ])("never applies a provider's record with %s (mnemosyne 456)", async (_name, payload, envelope) => {
    const { ctx, home } = testHome({ [MEMORY]: 'Mine.', ...staged(idOf(1), payload, envelope) });
    const before = snapshot(home);
    expect(await statuses(ctx)).toEqual(['unsupported']);
    for (const operations of [undefined, [{ action: 'add' as const, content: 'Foreign.' }]]) {
      await expect(approvePending(ctx, { profile, id: idOf(1), operations })).rejects.toMatchObject({
        code: 'pending_unsupported',
      });
    }
    expect(snapshot(home)).toEqual(before);
  });
});

describe('a bad record', () => {
  const good = staged(idOf(2), add('Good.'));
  const [text] = Object.values(staged(idOf(1), add('Bad.')));

  it.each([
    ['truncated', 'breaks off', idOf(1), text.slice(0, -20)],
    ['empty', 'is empty', idOf(1), ''],
    ['oversized', 'larger than', idOf(1), text.replace('Bad.', 'x'.repeat(2_000_000))],
    ['not UTF-8', 'another encoding', idOf(1), Buffer.from(text, 'utf16le')],
    ['left with a spare comma', 'not valid JSON', idOf(1), text.replace('null', 'null,')],
    ['a list', 'no "payload"', idOf(1), '[]'],
    ['under another id', 'its "id"', idOf(9), text],
    ['under a name that is no id', 'file name', 'copy of 记录', text],
    ['undated', '"created_at"', idOf(1), text.replace(/"created_at": [\d.]+/, '"created_at": 1e999')],
    ['holding a number for a text', 'malformed', idOf(1), text.replace('"Bad."', '7')],
  ])('that is %s is invalid, hides nothing, and can be rejected and put back', async (_name, cause, id, bytes) => {
    const file = `pending/memory/${id}.json`;
    const { ctx, at } = testHome({ ...good, [file]: bytes });
    const { items } = await listPending(ctx, { profile });
    expect(Object.fromEntries(items.map((item) => [item.id, item.status]))).toEqual({
      [id]: 'invalid',
      [idOf(2)]: 'ready',
    });
    await expect(approvePending(ctx, { profile, id })).rejects.toMatchObject({
      code: 'pending_invalid',
      message: expect.stringContaining(cause),
    });
    const { decision } = await rejectPending(ctx, { profile, id });
    expect(await statuses(ctx)).toEqual(['ready']);
    await undoDecision(ctx, { profile, id: decision });
    expect(fs.readFileSync(at(file)).equals(Buffer.from(bytes))).toBe(true);
  });

  it('that is a symlink is not followed, and rejecting it removes only the link', async () => {
    const { ctx, at, read } = testHome({ ...good, 'elsewhere.json': text });
    fs.symlinkSync(at('elsewhere.json'), at(`pending/memory/${idOf(1)}.json`));
    expect(await statuses(ctx)).toEqual(['ready', 'invalid']);
    const { decision } = await rejectPending(ctx, { profile, id: idOf(1) });
    expect(read('elsewhere.json')).toBe(text);
    await expect(undoDecision(ctx, { profile, id: decision })).rejects.toMatchObject({ code: 'decision_not_kept' });
  });

  it('is not one that an editor saved with a BOM and CRLF', async () => {
    const { ctx } = testHome({ [`pending/memory/${idOf(1)}.json`]: `\ufeff${text.replaceAll('\n', '\r\n')}` });
    expect(await statuses(ctx)).toEqual(['ready']);
  });

  it('never makes parsing or judging throw', () => {
    const value = fc.oneof(fc.constantFrom('a', 'a b', '', 'memory', null), fc.jsonValue({ maxDepth: 1 }));
    const action = fc.constantFrom('add', 'patch', 'replace', 'remove', 'batch', 'create', 7);
    const fields = { action, content: value, old_text: value, matched_entry: value, target: value };
    const operation = fc.record(fields, { requiredKeys: ['action'] });
    const payload = fc.record(
      { ...fields, operations: fc.oneof(fc.array(operation), value) },
      { requiredKeys: ['action'] },
    );
    fc.assert(
      fc.property(payload, fc.nat(400), fc.constantFrom('memory', 'skills'), (fuzzed, cut, subsystem) => {
        const [json] = Object.values(staged(idOf(1), fuzzed, { subsystem }));
        expect(
          parseRecord(Buffer.from(json.slice(0, Math.min(cut, json.length - 1))), subsystem, idOf(1)).proposal.kind,
        ).toBe('invalid');
        const { proposal } = parseRecord(Buffer.from(json), subsystem, idOf(1));
        if (proposal.kind !== 'memory') return;
        const review = reviewProposal(['a', 'a b'], proposal.payload, { limit: 30 });
        expect(review.reason === undefined).toBe(review.status === 'ready');
      }),
    );
  });
});

it.each(['../../config', '../skills/00000001', '..\\..\\config', 'a\0b'])(
  'never makes the id %j a path',
  async (id) => {
    const { ctx, home } = testHome({
      'config.json': '{}',
      ...queueOf(add('A.')),
      ...staged(idOf(1), { action: 'delete', name: 'tea' }, { subsystem: 'skills' }),
    });
    const before = snapshot(home);
    await expect(rejectPending(ctx, { profile, id })).rejects.toMatchObject({ code: 'pending_not_found' });
    expect(snapshot(home)).toEqual(before);
  },
);

it.each([
  ['the store is off', { 'config.yaml': 'memory:\n  memory_enabled: false\n' }, 'pending_store_off'],
  ['the config does not parse', { 'config.yaml': 'memory: [\n' }, 'config_invalid'],
  ['the store is not UTF-8', { [MEMORY]: Buffer.from('\ufeffMine.', 'utf16le') }, 'read_failed'],
  ['the store is free text', { [MEMORY]: 'word '.repeat(500) }, 'drift'],
])('blocks a write, and keeps it, while %s', async (_name, files, code) => {
  const { ctx, home } = testHome({ ...files, ...queueOf(add('New.')) });
  const before = snapshot(home);
  expect((await listPending(ctx, { profile })).items).toMatchObject([{ status: 'blocked', reason: { code } }]);
  await expect(approvePending(ctx, { profile, id: idOf(1) })).rejects.toMatchObject({ code });
  expect(snapshot(home)).toEqual(before);
});

it("still lists the queue when memdesk's own database is damaged", async () => {
  const { ctx } = testHome({ '../.memdesk/memdesk.db': 'not a database, not at all', ...queueOf(add('New.')) });
  expect(await statuses(ctx)).toEqual(['ready']);
});

it('stages a patch as a pinned replace of the whole entry, which every Hermes can replay', async () => {
  const { ctx, read } = testHome({ [USER]: store('住在成都。', 'Tea.') });
  const { steps } = runOperations(
    ['住在成都。'],
    { target: 'user', operations: [patch('成都', '重庆')], batch: false },
    99,
  );
  const payload = { target: 'user' as const, operations: pinnedOperations(steps), batch: false };
  const id = await stageMemoryWrite(resolveProfile(ctx.home), payload, { origin: 'agent:test', now: new Date(1500) });
  expect(JSON.parse(read(`pending/memory/${id}.json`))).toMatchObject({
    id,
    subsystem: 'memory',
    action: 'replace',
    created_at: 1.5,
    payload: { target: 'user', old_text: '住在成都。', matched_entry: '住在成都。', content: '住在重庆。' },
  });
  await approvePending(ctx, { profile, id });
  expect(read(USER)).toBe(store('住在重庆。', 'Tea.'));
});

it('fills the demo with a loss, rivals, a stale write, an overflow and a skill', async () => {
  const { env, onRemove } = testHome();
  const demo = await openDemo(env);
  onRemove(() => demo.close());
  const { items, skills } = await listPending(demo, { profile });
  expect(new Set(items.map(({ status }) => status))).toEqual(new Set(['ready', 'stale', 'over_budget']));
  expect(items.filter(({ warnings }) => warnings.length > 0)).toMatchObject([{ competes: true }]);
  expect(skills).toMatchObject([{ status: 'ready' }]);
});
