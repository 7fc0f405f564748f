import { stemmer } from 'stemmer';
import { CJK_RANGES } from '../../text';
import { fold } from './fold';
import { BASE_FORMS } from './words';

export { fold };

/** The inside of a word in a script that has spaces, as a pattern for the `u` flag. */
export const WORD_CHARACTER = `(?:(?![${CJK_RANGES}])[\\p{L}\\p{N}\\p{M}])`;
/** The kana blocks also hold a middle dot and a double hyphen, which part words. */
const CJK_RUN = `(?:(?![\\u30a0\\u30fb])[${CJK_RANGES}])+`;
const TOKEN = new RegExp(`(${CJK_RUN})|${WORD_CHARACTER}+|\\p{Extended_Pictographic}`, 'gu');
/** Long enough for a SHA-256 in hex. */
const MAX_TERM_LENGTH = 64;

/** A word, an emoji, or a run of Chinese, Japanese or Korean. */
export interface Token {
  text: string;
  start: number;
  cjk: boolean;
}

export function tokenize(folded: string): Token[] {
  const tokens: Token[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(folded); match; match = TOKEN.exec(folded)) {
    tokens.push({ text: match[0], start: match.index, cjk: match[1] !== undefined });
  }
  return tokens;
}

export function stem(word: string): string {
  if (word.length > MAX_TERM_LENGTH) return Array.from(word).slice(0, MAX_TERM_LENGTH).join('');
  return /^[a-z]+$/.test(word) ? stemmer(BASE_FORMS.get(word) ?? word) : word;
}

export function pairsOf(characters: readonly string[]): string[] {
  return characters.slice(1).map((character, index) => `${characters[index]}${character}`);
}

/**
 * `sequence` is the stems and single CJK characters in the text's order, so that a phrase is a run of them.
 * `pairs` is each two CJK characters that touch.
 */
export function analyze(text: string, stemOf: (word: string) => string = stem) {
  const sequence: string[] = [];
  const pairs: string[] = [];
  for (const token of tokenize(fold(text))) {
    if (!token.cjk) {
      sequence.push(stemOf(token.text));
      continue;
    }
    let previous = '';
    for (const character of token.text) {
      sequence.push(character);
      if (previous) pairs.push(previous + character);
      previous = character;
    }
  }
  return { sequence, pairs };
}

/** Every term under which a text is indexed. */
export function indexTerms(text: string): string[] {
  const { sequence, pairs } = analyze(text);
  return sequence.concat(pairs);
}
