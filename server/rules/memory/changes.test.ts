import fc from 'fast-check';
import { expect, it } from 'vitest';
import { entryList, entryText } from '@/test/support/arbitraries';
import { diffEntries, revertChange } from './changes';
import { diffText } from './text-diff';

it('shows a reworded entry as one edit, and unrelated ones apart', () => {
  expect(diffEntries(['The port is 80', 'Likes tea', 'kept'], ['The port is 81', 'kept', '住在成都'])).toEqual([
    { before: 'The port is 80', after: 'The port is 81' },
    { before: 'Likes tea' },
    { after: '住在成都' },
  ]);
});

it('puts a removed entry back where it was, and keeps later changes', () => {
  expect(revertChange(['a', 'b', 'c'], ['a', 'B', 'c'], ['B', 'c', 'later'])).toEqual(['b', 'c', 'later']);
});

it('will not undo an edit that was edited again', () => {
  expect(() => revertChange(['a'], ['b'], ['c'])).toThrow(expect.objectContaining({ code: 'undo_conflict' }));
});

it('undoes any change without losing a later entry', () => {
  fc.assert(
    fc.property(entryList, entryList, (before, after) => {
      expect(revertChange(before, after, [...after, 'LATER']).toSorted()).toEqual([...before, 'LATER'].toSorted());
    }),
  );
});

it('diffs English by word and Chinese by character', () => {
  const changed = (before, after) => diffText(before, after).flatMap(({ kind, text }) => (kind === 'same' ? [] : text));
  expect(changed('meets on Monday', 'meets on Sunday')).toEqual(['Monday', 'Sunday']);
  expect(changed('每周一开会', '每周三开会')).toEqual(['一', '三']);
});

it('loses no character of either side in a diff', () => {
  fc.assert(
    fc.property(entryText, entryText, (before, after) => {
      const side = (skipped) =>
        diffText(before, after)
          .map(({ kind, text }) => (kind === skipped ? '' : text))
          .join('');
      expect([side('added'), side('removed')]).toEqual([before, after]);
    }),
  );
});
