import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findDates } from './dates';
import { fold, foldTraceably } from './fold';
import { createMatcher, splitAtMarks } from './highlight';
import { meaningfulTerms, parseQuery } from './query';
import { makeSnippet } from './snippet';
import { STOP_WORDS } from './words';

const awkward = fc.string({
  unit: fc.constantFrom(...'aZ ßİΣé\u0301ﬁ㍿Ａ猫𠮷貓著着𠵾㗲ｶﾞ\n\u200b🎉'),
  maxLength: 400,
  size: 'max',
});

function marked(query: string, text: string): string[] {
  return createMatcher(parseQuery(query))(text).marks.map(({ start, end }) => text.slice(start, end));
}

test('marks the text as it was written, wherever folding changes its length', () => {
  expect(marked('office strasse cafe', 'ﬁne Oﬃce, Straße, cafe\u0301!')).toEqual(['Oﬃce', 'Straße', 'cafe\u0301']);
  expect(marked('run 数据库', 'He ran the数据库 runner')).toEqual(['ran', '数据库']);
  expect(marked('"a cat"', 'a category, A\n cat')).toEqual(['A\n cat']);
});

test('folding with a trace gives the same text as folding for the index', () => {
  fc.assert(fc.property(awkward, (text) => void expect(foldTraceably(text).folded).toBe(fold(text))));
});

test('stop words are in their folded form', () => {
  expect([...STOP_WORDS].filter((word) => fold(word) !== word)).toEqual([]);
});

test('a snippet is one short, well-formed line whose marks lie inside it', () => {
  fc.assert(
    fc.property(awkward, (text) => {
      const { marks } = createMatcher(parseQuery('猫 𠮷 a*'))(text);
      const snippet = makeSnippet(text, marks);
      expect(snippet.snippet).not.toMatch(/\n|\p{Surrogate}/u);
      expect(snippet.snippet.length).toBeLessThan(200);
      expect(snippet.marks.length > 0).toBe(marks.length > 0);
      expect(
        splitAtMarks(snippet.snippet, snippet.marks)
          .map((part) => part.text)
          .join(''),
      ).toBe(snippet.snippet);
    }),
  );
});

test('a snippet goes to where the most different words meet', () => {
  const text = `kettle ${'and so on '.repeat(60)}the kettle needs descaling ${'and so on '.repeat(60)}`;
  const { snippet } = makeSnippet(text, createMatcher(parseQuery('kettle descaling'))(text).marks);
  expect(snippet).toMatch(/^….*kettle needs descaling.*…$/);
});

test('an unclosed quote, a hyphen inside a word and a negative number are no operators', () => {
  expect(parseQuery('"open e-mail -5')).toMatchObject({ phrases: [], excluded: [] });
  expect(parseQuery('-"a b" "c" -d')).toMatchObject({ phrases: ['c'], excluded: ['a b', 'd'] });
});

test('the meaningful terms leave out stop words in both languages', () => {
  expect(meaningfulTerms('Where are the backups?')).toEqual(['backup']);
  expect(meaningfulTerms('我的护照在哪里')).toEqual(['护照']);
  expect(meaningfulTerms('Tom的猫')).toEqual(['tom', '猫']);
});

test.each([
  ['on 7 may, 2023', [{ year: 2023, month: 4, day: 7 }]],
  ['sept 3rd', [{ month: 8, day: 3 }]],
  ['2026-03-02', [{ year: 2026, month: 2, day: 2 }]],
  ['2025年12月', [{ year: 2025, month: 11 }]],
  ['in march', [{ month: 2 }]],
  ['may i march on port 2024', []],
])('reads the dates in "%s"', (text, dates) => {
  expect(findDates(text)).toEqual(dates);
});
