import fs from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseEntries } from '@/server/rules/memory/entries';
import { makeRoom } from '@/server/services/checkup/room/make-room';
import { roomInput } from '@/server/services/checkup/room/schemas';
import { openContext } from '@/server/services/context';
import { applyOperations } from '@/server/services/memory/apply-operations';
import { restoreRevision } from '@/server/services/memory/history/restore-revision';
import { undoChange } from '@/server/services/memory/history/undo-change';
import { importMemory } from '@/server/services/memory/transfer/import-memory';
import { transferEntries } from '@/server/services/memory/transfer/transfer-entries';
import { approveAll, rejectAll } from '@/server/services/pending/decide-many';
import { undoDecision } from '@/server/services/pending/undo-decision';
import { add, idOf, staged } from './support/pending';
import { createSandbox, MEMORY, store, USER } from './support/sandbox';

// The model knows nothing of revisions. It knows which facts nobody has deleted, and what each action would delete
// if it were undone: the facts that it brought into being. A fact is kept if a store, a skill or the queue has it.

const STORES = [
  { profile: 'default', target: 'memory', file: MEMORY },
  { profile: 'default', target: 'user', file: USER },
  { profile: 'work', target: 'memory', file: `profiles/work/${MEMORY}` },
];
const KINDS = {
  ...{ add: 1, remove: 1, move: 5, copy: 2, import: 1, approve: 1, reject: 1, room: 2 },
  ...{ undo: 8, undoPending: 1, restore: 4, outsideAdd: 2, outsideRemove: 1 },
};
const REFUSALS = ['undo_conflict', 'already_undone', 'pending_changed', 'decision_not_found'];

const step = fc.record({
  kind: fc.oneof(...Object.entries(KINDS).map(([kind, weight]) => ({ arbitrary: fc.constant(kind), weight }))),
  from: fc.nat(2),
  to: fc.nat(1),
  pick: fc.nat(5),
  andUndo: fc.nat(3).map((number) => number === 0),
});

async function play(steps) {
  const box = createSandbox({ 'profiles/work/.env': '', [MEMORY]: 'Fact 1.', [USER]: 'Fact 2.', [STORES[2].file]: '' });
  const ctx = openContext(undefined, box.env);
  const owed = new Set(['Fact 1.', 'Fact 2.']);
  /** Newest first: { profile, revision, undoing deletes, redoing deletes, the facts there were afterwards }. */
  const done = [];
  let serial = 2;

  const fresh = () => (owed.add(`Fact ${++serial}.`), `Fact ${serial}.`);
  const entriesIn = ({ file }) => parseEntries(box.read(file));
  const filesIn = (folder, name) =>
    fs.existsSync(box.at(folder))
      ? fs.readdirSync(box.at(folder)).map((item) => box.read(`${folder}/${item}${name}`))
      : [];
  const factsIn = (texts) => texts.join().match(/Fact \d+\./g) ?? [];
  const saved = () => [...STORES.map(entriesIn), factsIn(filesIn('skills', '/SKILL.md'))];
  const world = () => [...saved(), factsIn(filesIn('pending/memory', ''))].map((facts) => facts.toSorted());
  const release = (facts) => facts.forEach((fact) => owed.delete(fact));
  const stage = () => {
    for (const target of ['memory', 'user']) {
      const payload = add(fresh(), target);
      for (const [name, content] of Object.entries(staged(idOf(serial), payload))) box.write(name, content);
    }
  };
  const everything = { profile: 'default', subsystem: 'memory', force: false };

  /** Gives the revision to undo it by, and the facts that it deletes on purpose. */
  async function act({ kind, from, to, pick }) {
    const here = STORES[from];
    const there = STORES[(from + 1 + to) % 3];
    const entry = entriesIn(here).at(pick % Math.max(1, entriesIn(here).length));
    const earlier = done[pick % done.length];
    const { profile, target } = here;
    const save = (operation) => applyOperations(ctx, profile, { target, operations: [operation], batch: true });
    if (kind === 'add') return { profile, ...(await save({ action: 'add', content: fresh() })) };
    if (kind === 'outsideAdd') return void box.write(here.file, store(fresh(), ...entriesIn(here)));
    if (kind === 'import') {
      const stores = { memory: [fresh()], user: [fresh()] };
      const content = JSON.stringify({ format: 'memdesk-memory', version: 1, stores });
      return {
        profile: 'default',
        ...(await importMemory(ctx, { profile: 'default', content, mode: 'merge' })).stores[to],
      };
    }
    if (kind === 'approve') {
      await approveAll(ctx, everything);
      return {
        profile: 'default',
        revision: (await (await ctx.db()).revision.findFirst({ orderBy: { id: 'desc' } })).id,
      };
    }
    if (kind === 'reject') {
      release(world().at(-1));
      return void (await rejectAll(ctx, everything));
    }
    if (kind === 'undoPending') return void (await undoDecision(ctx, { profile: 'default' }));
    if (kind === 'undo' && earlier) {
      const { revision } = await undoChange(ctx, { profile: earlier.profile, id: earlier.revision });
      return { profile: earlier.profile, revision, deletes: earlier.creates, creates: earlier.deletes };
    }
    if (kind === 'restore' && earlier) {
      const { revision } = await restoreRevision(ctx, { profile: earlier.profile, id: earlier.revision });
      return { profile: earlier.profile, revision, deletes: [...owed].filter((fact) => !earlier.saved.includes(fact)) };
    }
    if (entry === undefined) return undefined;
    if (kind === 'remove') return { profile, deletes: [entry], ...(await save({ action: 'remove', old_text: entry })) };
    if (kind === 'outsideRemove') {
      release([entry]);
      return void box.write(here.file, store(...entriesIn(here).filter((other) => other !== entry)));
    }
    if (kind === 'move' || kind === 'copy') {
      const where = { profile, target, toProfile: there.profile, toTarget: there.target };
      const { revision } = await transferEntries(ctx, { ...where, entries: [entry], move: kind === 'move' });
      return { profile: there.profile, revision };
    }
    if (kind !== 'room' || profile !== 'default') return undefined;
    const choice = to ? { move: [entry] } : { skills: [{ entry, name: `skill-${++serial}`, description: 'Use it.' }] };
    return { profile, ...(await makeRoom(ctx, roomInput.parse({ profile, target, ...choice }))) };
  }

  try {
    for (const next of steps) {
      if (next.kind === 'approve' || next.kind === 'reject') stage();
      const [before, savedBefore] = [world(), saved().flat()];
      const result = await act(next).catch((error) => {
        expect(REFUSALS).toContain(error.code);
        expect(world(), 'A refusal changes nothing.').toEqual(before);
      });
      if (result?.revision) {
        const { profile, revision, deletes = [] } = result;
        const creates =
          result.creates ??
          saved()
            .flat()
            .filter((fact) => !savedBefore.includes(fact));
        done.unshift({ profile, revision, creates, deletes, saved: saved().flat() });
        if (next.andUndo) {
          await undoChange(ctx, { profile, id: revision });
          expect(world(), 'An undo takes back all of an action.').toEqual(before);
          release(creates.filter((fact) => !before.flat().includes(fact)));
        } else release(deletes);
      }
      const kept = world().flat();
      expect(
        [...owed].filter((fact) => !kept.includes(fact)),
        'Lost.',
      ).toEqual([]);
    }
  } finally {
    await ctx.close();
    await box.remove();
  }
}

it(
  'keeps every entry that nobody deleted, through any actions and undos beside an outside writer',
  { timeout: 0 },
  () =>
    fc.assert(fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 30, size: 'max' }), play), {
      numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 10),
    }),
);
