import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { approvePending } from '@/server/services/pending/approve-pending';
import { approveAll, previewApproveAll } from '@/server/services/pending/decide-many';
import { draftSkillEdit } from '@/server/services/pending/find-pending';
import { listDecisions } from '@/server/services/pending/list-decisions';
import { listPending } from '@/server/services/pending/list-pending';
import { undoDecision } from '@/server/services/pending/undo-decision';
import { sha256 } from '@/server/system/hash';
import { takeLock } from '@/server/system/lock';
import { snapshot, testHome } from '../support/home';
import { idOf, staged } from '../support/pending';
import { patchTea, skillQueue, TEA, treeOf } from '../support/skills';

const profile = 'default';
const MAIN = 'skills/tea/SKILL.md';
const first = { profile, id: idOf(1) };
const all = { profile, subsystem: 'skills' as const, force: false };

function open(...payloads) {
  const home = testHome({ [MAIN]: TEA, ...skillQueue(...payloads) });
  return { ...home, items: async () => (await listPending(home.ctx, { profile })).skills };
}
const changedLines = ({ files }) =>
  files.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines.filter((line) => line[0] !== ' ')));

describe('several patches to one skill', () => {
  const patches = [patchTea('3 minutes', '4 minutes'), patchTea('4 minutes', '5 minutes'), patchTea('for 3', 'for 9')];

  it('are shown in order, each saying what it waits for or why it is stale', async () => {
    const { ctx, items, home } = open(...patches);
    const before = snapshot(home);
    const listed = await items();
    expect(snapshot(home)).toEqual(before);
    expect(listed.map(({ status, group }) => [status, group])).toEqual(
      ['ready', 'blocked', 'ready'].map((status) => [status, `skills/${idOf(1)}`]),
    );
    expect(changedLines(listed[1])).toEqual(['-3. Steep for 4 minutes.', '+3. Steep for 5 minutes.']);
    const waits = { code: 'skill_waits', details: { earlier: idOf(1) } };
    await expect(approvePending(ctx, { profile, id: idOf(2) })).rejects.toMatchObject(waits);

    await approvePending(ctx, first);
    expect(await items()).toMatchObject([{ status: 'ready' }, { status: 'stale', reason: { code: 'skill_stale' } }]);
  });

  it('are approved together as they were seen, and taken back by one undo', async () => {
    const { ctx, items, read } = open(...patches.slice(0, 2));
    const request = { ...all, items: (await items()).map(({ id, seen }) => ({ id, seen })) };
    expect((await previewApproveAll(ctx, request)).going).toEqual([idOf(1), idOf(2)]);
    await approveAll(ctx, request);
    expect(read(MAIN)).toBe(TEA.replace('3 minutes', '5 minutes'));
    await expect(undoDecision(ctx, { profile, id: 1 })).rejects.toMatchObject({ code: 'skill_changed' });
    await undoDecision(ctx, { profile });
    expect([read(MAIN), (await items()).length]).toEqual([TEA, 2]);
  });
});

it('says when the file was changed after a patch, and keeps a rewrite from overwriting that in bulk', async () => {
  const { ctx, items, write, read } = open();
  [patchTea('kettle', 'pan'), { action: 'edit', name: 'tea', content: `${TEA}More.\n` }].forEach((payload, index) =>
    write(...Object.entries(staged(idOf(index + 1), payload, { subsystem: 'skills' }))[0]),
  );
  expect(await items()).toMatchObject([
    { reason: { details: { cause: 'overtaken' } } },
    { status: 'ready', warnings: [{ code: 'overwrites_newer', dropped: ['tea/SKILL.md'] }] },
  ]);
  expect((await approveAll(ctx, all)).results.map(({ outcome }) => outcome)).toEqual(['failed', 'skipped']);
  expect(read(MAIN)).toBe(TEA);
});

it('applies a guess only when asked, and only at the place that was shown', async () => {
  const { ctx, items, read, write } = open(patchTea('3. Steep for three minutes.', '3. Steep briefly.'));
  const [item] = await items();
  expect(item).toMatchObject({ status: 'stale', reason: { code: 'skill_guess', details: { line: 10 } } });
  await expect(approvePending(ctx, first)).rejects.toMatchObject({ code: 'skill_guess' });
  write(MAIN, TEA.replace('3 minutes', 'ten minutes'));
  const confirm = () => approvePending(ctx, { ...first, nearest: true, seen: item.seen });
  await expect(confirm()).rejects.toMatchObject({ code: 'pending_changed' });
  write(MAIN, TEA);
  await confirm();
  expect(read(MAIN)).toBe(TEA.replace('for 3 minutes', 'briefly'));
});

it('saves an edit in place of a write, unless it is no skill or the file has changed under it', async () => {
  const { ctx, read, write } = open(patchTea('Boil', 'Heat'));
  const { text, base } = await draftSkillEdit(ctx, { ...first, index: 0 });
  expect(text).toBe(TEA.replace('Boil', 'Heat'));
  const approve = (edited) => approvePending(ctx, { ...first, skillEdit: { index: 0, text: edited, base } });
  await expect(approve('No front matter')).rejects.toMatchObject({ details: { cause: 'front_matter' } });
  write(MAIN, `${TEA}From the agent.\n`);
  await expect(approve(text)).rejects.toMatchObject({ details: { cause: 'edited' } });
  write(MAIN, TEA);
  await approve(`${text}加糖。\n`);
  expect(read(MAIN)).toBe(`${text}加糖。\n`);
  const [decision] = (await listDecisions(ctx, { profile, limit: 1 })).decisions;
  expect([decision.edited, changedLines(decision).at(-1)]).toEqual([true, '+加糖。']);
});

it("applies a later release's batch whole or not at all", async () => {
  const operations = [
    { action: 'create', name: 'soup', category: 'food', content: TEA },
    { action: 'write_file', name: 'food/soup', file_path: 'scripts/a.sh', file_content: 'true' },
    { action: 'patch', name: 'tea', content: `${TEA}More.` },
  ];
  const batch = (...more) => ({ action: 'batch', operations: [...operations, ...more] });
  const { ctx, at } = open(batch(patchTea('kettle', 'pan')), batch());
  const before = treeOf(at('skills'));
  await expect(approvePending(ctx, first)).rejects.toMatchObject({ code: 'skill_stale' });
  expect(treeOf(at('skills'))).toEqual(before);
  const { files, decision } = await approvePending(ctx, { profile, id: idOf(2) });
  expect(files.map(({ change }) => change)).toEqual(['added', 'added', 'changed']);
  await undoDecision(ctx, { profile, id: decision });
  expect(treeOf(at('skills'))).toEqual(before);
});

it.each([
  ['a linked folder', 'references', '../outside', 'references/notes.md'],
  ['a linked file', 'references/notes.md', '../outside/notes.md', 'references/notes.md'],
  ['a link to nothing', 'references/new.md', '../outside/new.md', 'references/new.md'],
])('refuses a path that leaves the skill by %s', async (_, link, target, file_path) => {
  const { ctx, at, write } = open({ action: 'write_file', name: 'tea', file_path, file_content: 'new' });
  write('../outside/notes.md', 'mine');
  if (link.includes('/')) fs.mkdirSync(at('skills/tea/references'));
  fs.symlinkSync(at(target), at(`skills/tea/${link}`));
  await expect(approvePending(ctx, first)).rejects.toMatchObject({ details: { cause: 'outside' } });
  expect(treeOf(at('../outside'))).toEqual({ 'notes.md': 'mine' });
});

it.each([
  ['unkept', { 'skills/tea/.git/HEAD': 'ref' }, { action: 'delete', name: 'tea' }],
  ['twins', { 'skills/drinks/tea/SKILL.md': TEA }, patchTea('Boil', 'Heat')],
  [undefined, { 'config.yaml': 'skills: {guard_agent_created: true}' }, patchTea('Boil', 'Heat')],
])('leaves alone what it could not do safely: %s', async (cause, files, payload) => {
  const { ctx, read } = testHome({ [MAIN]: TEA, ...files, ...skillQueue(payload) });
  const refusal = cause ? { code: 'skill_blocked', details: { cause } } : { code: 'pending_hermes_only' };
  await expect(approvePending(ctx, first)).rejects.toMatchObject(refusal);
  expect(read(MAIN)).toBe(TEA);
});

it('puts a deleted skill back with every file, and its scripts still run', async () => {
  const { ctx, at, write } = open({ action: 'delete', name: 'tea' });
  write('skills/tea/lib/brew.sh', 'true');
  fs.chmodSync(at('skills/tea/lib/brew.sh'), 0o755);
  const before = treeOf(at('skills'));
  write('skills/tea/lib/__pycache__/x.pyc', '');
  await approvePending(ctx, first);
  expect(treeOf(at('skills'))).toEqual({});
  await undoDecision(ctx, { profile });
  expect(treeOf(at('skills'))).toEqual(before);
  expect(fs.statSync(at('skills/tea/lib/brew.sh')).mode & 0o777).toBe(0o755);
});

it("waits for a later release's lock on the skill, and does not overwrite what its holder wrote", async () => {
  const { ctx, at, write, read, items } = open(patchTea('Boil', 'Heat'));
  fs.mkdirSync(at('skills/.locks'));
  const lock = await takeLock(at(`skills/.locks/${sha256('tea')}.lock`));
  const approving = approvePending(ctx, first).catch((error) => error);
  await expect.poll(() => fs.readdirSync(at('skills/tea')).length, { timeout: 20_000 }).toBe(2);
  write(MAIN, `${TEA}From the agent.\n`);
  lock[Symbol.dispose]();
  expect(await approving).toMatchObject({ code: 'file_changed' });
  expect([read(MAIN), fs.readdirSync(at('skills/tea'))]).toEqual([`${TEA}From the agent.\n`, ['SKILL.md']]);
  expect(await items()).toMatchObject([{ status: 'ready' }]);
});

it('undoes a new skill that an earlier release approved, which recorded no change', async () => {
  const { ctx, at } = testHome(skillQueue({ action: 'create', name: 'tea', content: TEA }));
  await approvePending(ctx, first);
  await (await ctx.db()).skillChange.deleteMany();
  await undoDecision(ctx, { profile });
  expect(treeOf(at('skills'))).toEqual({});
});

it('shows, approves and undoes at the command line', async () => {
  const { cli, read } = open(patchTea('3. Steep for three minutes.', '3. Steep briefly.'));
  expect((await cli(['pending', 'show', idOf(1)])).stdout).toMatch(
    /-3\. Steep for 3 minutes\.\n\+3\. Steep briefly[^]*--nearest/,
  );
  expect((await cli(['pending', 'approve', idOf(1), '--nearest'])).code).toBe(0);
  const [{ id }] = (await cli(['skills', 'history', 'tea', '--json'])).json().changes;
  expect((await cli(['skills', 'undo', String(id)])).stdout).toContain('+3. Steep for 3 minutes.');
  expect((await cli(['pending', 'approve', idOf(1), '--text', `${TEA}Mine.`])).code).toBe(0);
  expect(read(MAIN)).toBe(`${TEA}Mine.`);
});
