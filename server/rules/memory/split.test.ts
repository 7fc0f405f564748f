import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fileText } from '@/test/support/arbitraries';
import { decodeLeniently } from '../encoding';
import { findOversized, parseEntries } from './entries';
import { splitOversized } from './split';

it('cuts at headings first, and leaves entries that fit alone', () => {
  const sections = ['## Home\n\nA line.\nAnother.', '## 工作\n周四开会。'];
  expect(splitOversized(['short', sections.join('\n\n')], 30)).toEqual(['short', ...sections]);
});

it('cuts unspaced Chinese at its sentences', () => {
  expect(splitOversized(['周一去图书馆。周二在家写作。周三去游泳。'], 14)).toEqual([
    '周一去图书馆。周二在家写作。',
    '周三去游泳。',
  ]);
});

it('leaves nothing oversized, and drops only whitespace and § lines', () => {
  // Numbered, so that no two pieces are equal and merge.
  const numbered = fileText.map((text) =>
    Array.from(text, (character, index) => character + String.fromCodePoint(0x4e00 + index)).join(''),
  );
  const letters = (entries) => entries.join('').replace(/[^\u4e00-\u4fff]/g, '');
  fc.assert(
    fc.property(numbered, fc.integer({ min: 1, max: 40 }), (text, limit) => {
      const entries = parseEntries(text);
      const pieces = splitOversized(entries, limit);
      expect(findOversized(pieces, limit)).toBeUndefined();
      expect(letters(pieces)).toBe(letters(entries));
    }),
  );
});

it('finds some reading of any bytes', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 200 }), (bytes) => void expect(decodeLeniently(bytes)).toBeTypeOf('string')),
  );
});
