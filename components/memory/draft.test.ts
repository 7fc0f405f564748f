import fc from 'fast-check';
import { expect, it } from 'vitest';
import { applyBatch } from '@/server/rules/memory/batch';
import { entryList, entryText } from '@/test/support/arbitraries';
import { afterSaving, planDraft } from './draft';

const known = ['The port is 80', 'The port of Leith', 'Likes tea'];
const edit = { id: 'e', original: 'The port is 80', known, text: 'The port is 81' };

it('follows its entry when the agent writes around it', () => {
  const plan = planDraft(['New', 'The port is 80'], [edit]);
  expect(plan).toMatchObject({ entries: ['New', 'The port is 81'], conflicts: 0, blocked: false });
});

it('sets the agent’s version against the user’s, and never an old look-alike', () => {
  const changed = planDraft(['The port of Leith', 'The port is 8080'], [edit]);
  expect(changed).toMatchObject({
    blocked: true,
    operations: [],
    rows: [{ state: 'saved' }, { state: 'conflict', entry: 'The port is 8080' }],
  });
  expect(planDraft(['The port of Leith'], [edit]).rows[1]).toMatchObject({ state: 'conflict', entry: undefined });
});

it('has nothing to do when the file already says so', () => {
  expect(planDraft(['The port is 81'], [edit])).toMatchObject({ conflicts: 0, operations: [] });
  expect(planDraft(['Likes tea'], [{ ...edit, deleted: true }])).toMatchObject({ conflicts: 0, operations: [] });
});

it('sees no conflict in a card that was only opened', () => {
  const plan = planDraft(['The port is 8080'], [{ ...edit, text: edit.original }]);
  expect(plan).toMatchObject({ blocked: false, rows: [{ state: 'saved' }] });
});

it('keeps both texts when one entry has two edits', () => {
  const plan = planDraft(['The port is 80'], [edit, { ...edit, id: 'f', text: 'The port is 82' }]);
  expect(plan.entries).toEqual(['The port is 81', 'The port is 82']);
});

it('predicts exactly the entries that saving gives', () => {
  const change = fc.record({ index: fc.nat(10), text: entryText, deleted: fc.boolean() });
  fc.assert(
    fc.property(entryList, fc.uniqueArray(change, { selector: ({ index }) => index }), (entries, changes) => {
      const edits = changes.map(({ index, text, deleted }) => ({
        id: `${index}`,
        original: entries[index],
        text,
        deleted: deleted && index < entries.length,
      }));
      const plan = planDraft(entries, edits);
      const saved = applyBatch(
        entries,
        { target: 'memory', operations: plan.operations, batch: true },
        { limit: 9999, role: 'owner' },
      );
      expect(saved.entries.toSorted()).toEqual(plan.entries.toSorted());
    }),
    { numRuns: 2000 },
  );
});

it('keeps what was typed during a save, as an edit of the saved entry', () => {
  const sent = [edit, { id: 'new', text: 'Likes rain' }, { id: 'done', text: 'Likes snow' }];
  const saved = planDraft(known, sent).entries;
  const typed = [{ ...edit, text: 'The port is 8100' }, { id: 'new', text: 'Likes rainbows' }, sent[2]];
  expect(planDraft(saved, afterSaving(typed, sent, saved))).toMatchObject({
    conflicts: 0,
    entries: ['The port is 8100', 'The port of Leith', 'Likes tea', 'Likes rainbows', 'Likes snow'],
    operations: [{ action: 'replace' }, { action: 'replace' }],
  });
});
