import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  parseSpillSettings,
  recallThreshold,
  SPILL_KEYS,
  spillFolderName,
  spillNotice,
  splitSpill,
  wouldSpill,
} from './spill';
import { countChars } from '../text';

function settingsOf(values = {}) {
  const byKey = Object.fromEntries(Object.entries(values).map(([name, value]) => [SPILL_KEYS[name], value]));
  return parseSpillSettings((key) => byKey[key]);
}

test('1,200 code points past a threshold of 1,000 leave a head of 4 and a tail of 3', () => {
  const settings = settingsOf({ prefetchSpill: true, maxChars: 1000, previewHead: 4, previewTail: 3 });
  const text = `🌱🌿始め${'🍃'.repeat(1193)}終🌳.`;
  expect(wouldSpill(text, settings)).toBe(true);
  expect(wouldSpill('🍃'.repeat(1000), settings)).toBe(false);
  expect(spillFolderName('a/../b')).toBe('a___b');
  expect(spillNotice(text, settings, 'mem0 memory prefetch', '/spill/a___b/f.txt').split('\n')).toEqual([
    '[mem0 memory prefetch output truncated — 1,200 chars; full content saved to /spill/a___b/f.txt]',
    '--- head ---',
    '🌱🌿始め',
    '--- tail ---',
    '終🌳.',
  ]);
});

test.each([
  [{}, 100_000],
  [{ maxChars: 9_999 }, 100_000],
  [{ maxChars: 10_001 }, 100_010],
  [{ prefetchSpill: true }, 10_000],
  [{ prefetchSpill: true, maxChars: 1 }, 1],
  [{ prefetchSpill: 'true' }, 100_000],
  [{ prefetchSpill: 1 }, 100_000],
])('with %o, exactly %i code points pass and one more spills', (values, threshold) => {
  const settings = settingsOf(values);
  expect(recallThreshold(settings)).toBe(threshold);
  expect(wouldSpill('𠮷'.repeat(threshold), settings)).toBe(false);
  expect(wouldSpill('𠮷'.repeat(threshold + 1), settings)).toBe(true);
});

test('turning spill off removes the ceiling too', () => {
  for (const prefetchSpill of [true, false]) {
    expect(wouldSpill('x'.repeat(2_000_000), settingsOf({ enabled: false, prefetchSpill }))).toBe(false);
  }
});

test('a value that Hermes cannot use falls back to its default', () => {
  for (const bad of [-1, 'many', '1.5', null, [], {}, NaN, Infinity]) {
    expect(settingsOf({ maxChars: bad, previewHead: bad, previewTail: bad })).toEqual(settingsOf());
  }
  expect(settingsOf({ maxChars: 0, previewHead: 0 })).toMatchObject({ maxChars: 10_000, previewHead: 0 });
  expect(settingsOf({ maxChars: ' 2_000 ', previewTail: 7.9 })).toMatchObject({ maxChars: 2000, previewTail: 7 });
});

test('an empty head or tail is left out, and so is a tail that the head covers', () => {
  const notice = (previewHead, previewTail) =>
    spillNotice('abcdef', settingsOf({ previewHead, previewTail }), 's', null).split('\n');
  expect(notice(0, 0)).toEqual(['[s output truncated — 6 chars; full content unavailable — spill write failed]']);
  expect(notice(0, 2).slice(1)).toEqual(['--- tail ---', 'ef']);
  expect(notice(6, 2).slice(1)).toEqual(['--- head ---', 'abcdef']);
  expect(notice(5, 9).slice(1)).toEqual(['--- head ---', 'abcde', '--- tail ---', 'abcdef']);
});

test('head, middle and tail make up the text unless they overlap', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.nat(6), fc.nat(6), (text, previewHead, previewTail) => {
      const { head, middle, tail } = splitSpill(text, settingsOf({ previewHead, previewTail }));
      if (previewHead + previewTail <= countChars(text)) expect(head + middle + tail).toBe(text);
      else expect(middle).toBe('');
    }),
  );
});

test('no session id names a folder outside the directory', () => {
  expect(spillFolderName('')).toBe('no-session');
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom('.', '/', '\\', 'a') }),
      (id) => !/[/\\]|\.\./.test(spillFolderName(id)),
    ),
  );
});
