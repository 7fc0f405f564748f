import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { describe, expect, it } from 'vitest';
import { makeRoom } from '@/server/services/checkup/room/make-room';
import { roomInput } from '@/server/services/checkup/room/schemas';
import { eraseText } from '@/server/services/erase/erase-text';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { listHistory } from '@/server/services/memory/history/list-history';
import { restoreRevision, showRevision } from '@/server/services/memory/history/restore-revision';
import { undoChange } from '@/server/services/memory/history/undo-change';
import { importMemory } from '@/server/services/memory/transfer/import-memory';
import { transferEntries } from '@/server/services/memory/transfer/transfer-entries';
import { approvePending } from '@/server/services/pending/approve-pending';
import { approveAll, previewApproveAll, rejectAll } from '@/server/services/pending/decide-many';
import { listPending } from '@/server/services/pending/list-pending';
import { rejectPending } from '@/server/services/pending/reject-pending';
import { undoDecision } from '@/server/services/pending/undo-decision';
import { databasePath } from '@/server/storage/data-directory';
import { migrate } from '@/server/storage/migrate';
import { sha256 } from '@/server/system/hash';
import { withLock } from '@/server/system/lock';
import { faultAt } from './support/faults';
import { MEMORY, store, testHome, USER } from './support/home';
import { add, idOf, queueOf, replace } from './support/pending';

const profile = 'default';
const WORK = `profiles/work/${MEMORY}`;
const SKILL = 'skills/deploy/SKILL.md';
const FILES = { [MEMORY]: store('Likes tea.', 'Deploy with make ship.'), [USER]: 'Lives in 成都.' };
const EXPORT = JSON.stringify({ format: 'memdesk-memory', version: 1, stores: { memory: ['m'], user: ['u'] } });
const everything = { profile, subsystem: 'memory', force: false };

const both = ({ read }) => [read(MEMORY), read(USER)];
const history = async (ctx, options) => (await listHistory(ctx, { profile, limit: 50, ...options })).revisions;
const actions = async (ctx) => (await history(ctx)).filter(({ actor }) => actor.kind === 'owner');
const waiting = async (ctx) => (await listPending(ctx, { profile })).items.map(({ id }) => id);
const undo = (ctx, id?: number) => undoChange(ctx, { profile, id });
const edit = (ctx, action, content, old_text?) =>
  applyToolPayload(ctx, profile, { target: 'memory', action, content, old_text });
const room = (ctx, choices) => makeRoom(ctx, roomInput.parse({ profile, target: 'memory', ...choices }));
const toSkill = { skills: [{ entry: 'Deploy with make ship.', name: 'deploy', description: 'How to deploy' }] };
const move = (ctx, fields = {}) =>
  transferEntries(ctx, {
    profile,
    target: 'memory',
    toProfile: profile,
    toTarget: 'user',
    entries: ['tea'],
    move: true,
    ...fields,
  });

describe.each([
  ['a move', (ctx) => move(ctx)],
  ['an import', (ctx) => importMemory(ctx, { profile, content: EXPORT, mode: 'replace' })],
  ['a bulk approval', (ctx) => approveAll(ctx, everything)],
  ['a batch of Make room', (ctx) => room(ctx, { ...toSkill, move: ['Likes tea.'], limit: 3000 })],
])('%s', (_name, act) => {
  const queue = queueOf(add('One.'), add('Two.', 'user'), add('Three.'));
  const stateOf = async (home) => [...both(home), await waiting(home.ctx), fs.existsSync(home.at(SKILL))];

  it('is one change, which either store undoes whole and once, and which can be redone', async () => {
    const home = testHome({ ...FILES, ...queue });
    const { ctx } = home;
    const before = await stateOf(home);
    await act(ctx);
    const after = await stateOf(home);
    expect(await actions(ctx)).toMatchObject([{ also: [{ profile }], undone: false }]);
    for (const target of ['memory', 'user']) {
      const { id } = (await history(ctx, { target })).find(({ cause }) => cause !== 'undo');
      const [first, second] = await Promise.allSettled([undo(ctx, id), undo(ctx, id)]);
      expect([first.reason?.code, second.reason?.code].sort()).toEqual(['already_undone', undefined]);
      expect(await stateOf(home)).toEqual(before);
      expect((await actions(ctx)).at(-1).undone).toBe(true);
      await undo(ctx, (first.value ?? second.value).revision);
      expect(await stateOf(home)).toEqual(after);
    }
    await undo(ctx);
    expect(await stateOf(home)).toEqual(before);
    await expect(undo(ctx)).rejects.toMatchObject({ code: 'nothing_to_undo' });
  });

  it('is not undone at all when one of its entries has changed', async () => {
    const home = testHome({ ...FILES, ...queue });
    await act(home.ctx);
    const [{ id }] = await history(home.ctx, { target: 'memory' });
    home.write(USER, `${home.read(USER)} Reworded.`);
    const before = await stateOf(home);
    await expect(undo(home.ctx, id)).rejects.toMatchObject({ code: 'undo_conflict' });
    expect(await stateOf(home)).toEqual(before);
  });
});

it('undoes a move between profiles from either, and refuses once one of them is gone', async () => {
  const { ctx, read, at } = testHome({ ...FILES, 'profiles/work/.env': '' });
  const { revision } = await move(ctx, { toProfile: 'work', toTarget: 'memory' });
  await undoChange(ctx, { profile: 'work', id: revision });
  expect([read(MEMORY), read(WORK)]).toEqual([FILES[MEMORY], '']);
  await move(ctx, { toProfile: 'work', toTarget: 'memory' });
  fs.rmSync(at('profiles/work'), { recursive: true });
  await expect(undo(ctx)).rejects.toMatchObject({ code: 'undo_profile_gone' });
});

it('keeps a copy that a later move has made the only one', async () => {
  const home = testHome(FILES);
  const { revision } = await move(home.ctx, { move: false });
  await move(home.ctx);
  await undo(home.ctx, revision);
  expect(home.read(USER)).toContain('Likes tea.');
});

it('pages through history without splitting or repeating an action', async () => {
  const { ctx } = testHome({ ...FILES, ...queueOf(add('One.'), add('Two.', 'user'), add('Three.')) });
  await approveAll(ctx, everything);
  await move(ctx);
  const causes = [];
  let cursor;
  do {
    const page = await listHistory(ctx, { profile, limit: 1, cursor });
    causes.push(...page.revisions.map(({ cause }) => cause));
    cursor = page.nextCursor;
  } while (cursor);
  expect(causes).toEqual(['move', 'approval', 'baseline', 'baseline']);
});

describe('deciding many', () => {
  const files = { ...FILES, ...queueOf(add('Earlier.'), add('One.'), add('Two.', 'user'), add('Likes tea.')) };

  it.each([approveAll, rejectAll])('is what "pending undo" takes back, and no other decision', async (decideAll) => {
    const home = testHome(files);
    await approvePending(home.ctx, { profile, id: idOf(1) });
    const before = both(home);
    await decideAll(home.ctx, everything);
    expect((await undoDecision(home.ctx, { profile })).returned).toEqual([2, 3, 4].map(idOf));
    expect([both(home), await waiting(home.ctx)]).toEqual([before, [2, 3, 4].map(idOf)]);
  });

  it('still lets one decision be undone by its id, and then the rest', async () => {
    const home = testHome(files);
    const { results } = await approveAll(home.ctx, everything);
    await undoDecision(home.ctx, { profile, id: results[0].decision });
    expect([home.read(MEMORY), await waiting(home.ctx)]).toEqual([store(FILES[MEMORY], 'One.'), [idOf(1)]]);
    await undo(home.ctx);
    expect([both(home), await waiting(home.ctx)]).toEqual([Object.values(FILES), [1, 2, 3, 4].map(idOf)]);
  });

  it('shows its combined size first, and says which will not fit', async () => {
    const queue = queueOf(add('A'.repeat(20)), add('B'.repeat(20)), replace('tea', 'Tea.'), add('C'.repeat(9)));
    const { ctx, read } = testHome({
      [MEMORY]: 'Likes tea.',
      'config.yaml': 'memory: {memory_char_limit: 40}',
      ...queue,
    });
    const preview = await previewApproveAll(ctx, { ...everything, force: true });
    const { results } = await approveAll(ctx, { ...everything, force: true });
    expect(preview).toEqual({
      going: results.filter(({ outcome }) => outcome === 'approved').map(({ id }) => id),
      noRoom: [idOf(2)],
      sizes: [{ target: 'memory', used: 10, usedAfter: read(MEMORY).length, limit: 40 }],
    });
  });
});

describe('restoring a state', () => {
  it('from after Make room, once that was undone, writes the skill again', async () => {
    const { ctx, read } = testHome(FILES);
    const { revision: id } = await room(ctx, toSkill);
    await undo(ctx);
    expect((await showRevision(ctx, { profile, id })).toSkills).toEqual(['Deploy with make ship.']);
    await restoreRevision(ctx, { profile, id });
    expect([read(MEMORY), read(SKILL)]).toEqual(['Likes tea.', expect.stringContaining('make ship')]);
  });

  it('from before an entry was moved in sends it back, in one change', async () => {
    const home = testHome(FILES);
    const [{ id }] = await history(home.ctx, { target: 'user' });
    await move(home.ctx);
    const moved = both(home);
    const { restoreAlso } = await showRevision(home.ctx, { profile, id });
    expect(restoreAlso).toEqual([{ profile, target: 'memory', changes: [{ after: 'Likes tea.' }] }]);
    await restoreRevision(home.ctx, { profile, id });
    expect(both(home)).toEqual([store('Deploy with make ship.', 'Likes tea.'), FILES[USER]]);
    await undo(home.ctx);
    expect(both(home)).toEqual(moved);
  });
});

describe('an erased text', () => {
  const KEY = 'The key is sk-4f9a77c1e2.';
  const erase = (ctx) => eraseText(ctx, { text: 'sk-4f9a77c1e2', dryRun: false });

  it('stops the undo that would write its blank, and is left out of a restore', async () => {
    const { ctx, read } = testHome({ [MEMORY]: store('a', KEY) });
    const [{ id }] = await history(ctx, { target: 'memory' });
    await edit(ctx, 'replace', 'The key is in the vault.', 'key');
    await erase(ctx);
    await expect(undo(ctx)).rejects.toMatchObject({ code: 'entry_erased' });
    expect(read(MEMORY)).toBe(store('a', 'The key is in the vault.'));
    expect((await restoreRevision(ctx, { profile, id })).leftOut).toEqual(['The key is [erased].']);
    expect(read(MEMORY)).toBe('a');
  });

  it('that a file still holds is kept as it is by a restore, and by the undo of a move', async () => {
    const home = testHome({ [MEMORY]: store('a', KEY), [USER]: '' });
    const [{ id }] = await history(home.ctx, { target: 'memory' });
    await move(home.ctx, { entries: ['key'] });
    await erase(home.ctx);
    await undo(home.ctx);
    expect(both(home)).toEqual([store('a', KEY), '']);
    await edit(home.ctx, 'add', 'b');
    await restoreRevision(home.ctx, { profile, id });
    expect(home.read(MEMORY)).toBe(store('a', KEY));
  });

  it('keeps its record out of the queue, where an approval would save the blank', async () => {
    const { ctx, read } = testHome({ [MEMORY]: 'a', ...queueOf(add(KEY), add(`${KEY} Again.`)) });
    const { decision } = await rejectPending(ctx, { profile, id: idOf(2) });
    await approvePending(ctx, { profile, id: idOf(1) });
    await erase(ctx);
    await undoDecision(ctx, { profile });
    await expect(undoDecision(ctx, { profile, id: decision })).rejects.toMatchObject({ code: 'decision_not_kept' });
    expect([read(MEMORY), await waiting(ctx)]).toEqual(['a', []]);
  });
});

describe('a kill', { timeout: 300_000 }, () => {
  /** Only renames, links and removals change what another process sees, so the kills go before each of those. */
  async function killAtEachStep(files, prepare, args, check) {
    for (let step = 1; ; step++) {
      const home = testHome(files);
      await prepare(home);
      const { nodeArgs, env } = faultAt(home.root, step);
      const run = await home.cli(args, {
        nodeArgs,
        env: { ...env, FAULT_CALLS: 'rename,link,rm,unlink' },
        input: EXPORT,
      });
      if (!run.signal) return expect([run.stderr, run.code]).toEqual(['', 0]);
      await check(home);
    }
  }

  it('leaves all of an import or none, beside what Hermes wrote next', async () => {
    const seen = new Set();
    await killAtEachStep(
      FILES,
      ({ ctx }) => history(ctx),
      ['memory', 'import', '-'],
      async (home) => {
        const written = both(home).filter((text) => /\n[mu]$/.test(text)).length;
        seen.add(written);
        home.write(MEMORY, store('From Hermes.', home.read(MEMORY)));
        if (written === 1) await home.cli(['memory', 'list']);
        else await history(home.ctx);
        const [memory, user] = written === 2 ? [['m'], ['u']] : [[], []];
        expect(both(home)).toEqual([store('From Hermes.', FILES[MEMORY], ...memory), store(FILES[USER], ...user)]);
        expect(await actions(home.ctx)).toHaveLength(written === 2 ? 1 : 0);
      },
    );
    expect(seen).toEqual(new Set([0, 1, 2]));
  });

  it('in a move never takes away the last copy', async () => {
    let halves = 0;
    const args = ['memory', 'move', 'tea', '--to-target', 'user'];
    await killAtEachStep(
      FILES,
      ({ ctx }) => history(ctx),
      args,
      async (home) => {
        expect(both(home).join()).toContain('Likes tea.');
        if (!both(home).every((text) => text.includes('tea'))) return;
        halves++;
        home.write(MEMORY, 'Deploy with make ship.');
        await history(home.ctx);
        expect(home.read(USER)).toContain('Likes tea.');
      },
    );
    expect(halves).toBe(1);
  });

  it('leaves all of the undo of a bulk approval or none', async () => {
    const files = { ...FILES, ...queueOf(add('One.'), add('Two.', 'user')) };
    const approved = [[store(FILES[MEMORY], 'One.'), store(FILES[USER], 'Two.')], []];
    const undone = [Object.values(FILES), [1, 2].map(idOf)];
    const seen = new Set();
    await killAtEachStep(
      files,
      ({ ctx }) => approveAll(ctx, everything),
      ['pending', 'undo'],
      async (home) => {
        const stateOf = async () => waiting(home.ctx).then((ids) => [both(home), ids]);
        const state = await stateOf();
        expect([approved, undone]).toContainEqual(state);
        seen.add(state[1].length);
        if (state[1].length === 0) await undo(home.ctx);
        expect(await stateOf()).toEqual(undone);
      },
    );
    expect(seen).toEqual(new Set([0, 2]));
  });
});

it.each([
  ['a save', ['memory', 'add', 'One.']],
  ['an approval', ['pending', 'approve', idOf(1)]],
])('holds no lock of Hermes’s while %s waits for our database', async (_name, args) => {
  const { ctx, cli, at, read, dataDirectory } = testHome({ [MEMORY]: 'a', ...queueOf(add('One.')) });
  await history(ctx);
  const busy = new Sqlite(databasePath(dataDirectory));
  busy.exec('BEGIN IMMEDIATE');
  const saving = cli(args);
  const isWriting = () => withLock(path.join(dataDirectory, 'history.lock'), () => false, 0).catch(() => true);
  await expect.poll(isWriting, { timeout: 20_000 }).toBe(true);
  for (let look = 0; look < 20; look++) {
    for (const lock of [`${MEMORY}.lock`, 'pending/memory']) await withLock(at(lock), () => undefined, 0);
    await sleep(25);
  }
  busy.close();
  expect([(await saving).code, read(MEMORY)]).toEqual([0, store('a', 'One.')]);
});

it('ties together the halves of a move that a release recorded, and knows what it had undone', async () => {
  const home = testHome({ [MEMORY]: 'b', [USER]: 'a' });
  const released = path.join(home.root, 'migrations');
  const names = fs.readdirSync('prisma/migrations').sort();
  for (const name of names.slice(
    0,
    names.findIndex((other) => other.endsWith('_actions')),
  )) {
    fs.cpSync(`prisma/migrations/${name}`, path.join(released, name), { recursive: true });
  }
  fs.mkdirSync(home.dataDirectory);
  migrate(databasePath(home.dataDirectory), released);
  const database = new Sqlite(databasePath(home.dataDirectory));
  const insert = database.prepare(
    `INSERT INTO Revision (profilePath, target, sequence, content, hash, actorKind, cause, reference, createdAt)
     VALUES (?, ?, ?, ?, ?, 'owner', ?, ?, '2026-01-02T03:04:05.000+00:00')`,
  );
  for (const [target, sequence, text, cause, reference = null] of [
    ['user', 1, '', 'baseline'],
    ['user', 2, 'a', 'move'],
    ['memory', 1, store('a', 'b'), 'baseline'],
    ['memory', 2, 'b', 'move'],
    ['memory', 3, store('b', 'c'), 'edit'],
    ['memory', 4, 'b', 'undo', 'revision:5'],
  ]) {
    insert.run(home.home, target, sequence, Buffer.from(text), sha256(text), cause, reference);
  }
  database.close();
  await undo(home.ctx);
  expect(both(home)).toEqual([store('a', 'b'), '']);
});
