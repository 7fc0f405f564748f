import { remembering } from '../../remembering';
import { foldTraceably, type Range } from './fold';
import type { Query } from './query';
import { fold, stem, tokenize, WORD_CHARACTER } from './terms';
import { BASE_FORMS } from './words';

export type { Range };

/** Gives marks that are in order and apart from each other, and the query's phrases that the text holds exactly. */
export type Matcher = (text: string) => { marks: Range[]; phrases: string[] };

const MAX_MARKS = 500;
const IS_WORD_CHARACTER = new RegExp(`^${WORD_CHARACTER}$`, 'u');

/** Finds in a text what the index finds, except that a phrase or a prefix must be there letter for letter. */
export function createMatcher({ clauses, phrases }: Query): Matcher {
  const enough = clauses.filter((clause) => clause.strength === 'enough');
  const terms = enough.filter((clause) => clause.type === 'term').map((clause) => clause.text);
  const prefixes = enough.filter((clause) => clause.type === 'prefix').map((clause) => clause.text);
  const cjkTerms = terms.filter((term) => tokenize(term)[0]?.cjk);
  const stems = new Set(terms.filter((term) => !cjkTerms.includes(term)));
  const patterns = phrases.map((phrase) => ({ phrase, pattern: exactPattern(phrase) }));
  const initials = new Set([...stems, ...prefixes].map((text) => text[0]));
  const isForm = remembering((word) => stems.has(stem(word)) || prefixes.some((start) => word.startsWith(start)));
  // Stemming is slow, and keeps the first letter of all but irregular forms.
  const isWanted = (word: string) => (initials.has(word[0]) || BASE_FORMS.has(word)) && isForm(word);

  return (text) => {
    const { folded, trace } = foldTraceably(text);
    const exact = patterns.map(({ phrase, pattern }) => ({ phrase, ranges: rangesOf(folded, pattern) }));
    const words = stems.size + prefixes.length === 0 ? [] : tokenize(folded);
    const ranges = [
      ...exact.flatMap((found) => found.ranges),
      ...cjkTerms.flatMap((term) => occurrences(folded, term)),
      ...words
        .filter((word) => !word.cjk && isWanted(word.text))
        .map((word) => ({ start: word.start, end: word.start + word.text.length })),
    ];
    return {
      marks: merge(merge(ranges).slice(0, MAX_MARKS).map(trace)),
      phrases: exact.filter((found) => found.ranges.length > 0).map((found) => found.phrase),
    };
  };
}

/** Cuts a text at its marks, for whatever draws them. */
export function splitAtMarks(text: string, marks: readonly Range[]): { text: string; marked: boolean }[] {
  const parts = marks.flatMap((mark, index) => [
    { text: text.slice(marks[index - 1]?.end ?? 0, mark.start), marked: false },
    { text: text.slice(mark.start, mark.end), marked: true },
  ]);
  return [...parts, { text: text.slice(marks.at(-1)?.end ?? 0), marked: false }].filter((part) => part.text !== '');
}

/** Any white space matches any other. An end that is a word must not be the middle of a longer one. */
function exactPattern(phrase: string): RegExp {
  const folded = fold(phrase).trim();
  const characters = Array.from(folded);
  const body = folded.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s+');
  const before = IS_WORD_CHARACTER.test(characters[0] ?? '') ? `(?<!${WORD_CHARACTER})` : '';
  const after = IS_WORD_CHARACTER.test(characters.at(-1) ?? '') ? `(?!${WORD_CHARACTER})` : '';
  return new RegExp(body === '' ? '(?!)' : `${before}${body}${after}`, 'gu');
}

function rangesOf(text: string, pattern: RegExp): Range[] {
  return Array.from(text.matchAll(pattern), (match) => ({ start: match.index, end: match.index + match[0].length }));
}

function occurrences(text: string, part: string): Range[] {
  const ranges: Range[] = [];
  for (let start = text.indexOf(part); start !== -1; start = text.indexOf(part, start + 1)) {
    ranges.push({ start, end: start + part.length });
  }
  return ranges;
}

function merge(ranges: readonly Range[]): Range[] {
  const merged: Range[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && range.start <= last.end) last.end = Math.max(last.end, range.end);
    else merged.push({ ...range });
  }
  return merged;
}
