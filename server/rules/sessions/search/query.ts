import { findDates, type NamedDate } from './dates';
import { fold, pairsOf, stem, tokenize, WORD_CHARACTER, type Token } from './terms';
import { STOP_WORDS } from './words';

export const MAX_QUERY_CHARS = 2000;

/** One thing to look for. */
export interface Clause {
  /**
   * A `term` is as the index holds it. A `prefix` starts a word. A `sequence` is text whose terms come in order.
   * `pairs` is CJK text whose pairs all occur, which nearly always means the text itself and is far quicker to find.
   */
  type: 'term' | 'prefix' | 'sequence' | 'pairs';
  text: string;
  /** `enough` finds a message on its own. `bonus` only lifts one that something else found. */
  strength: 'enough' | 'bonus';
}

export interface Query {
  clauses: Clause[];
  /** Quoted, as typed. A conversation must hold each of them exactly. */
  phrases: string[];
  /** A conversation may hold none of them. */
  excluded: string[];
  dates: NamedDate[];
}

/** An optional minus, then a phrase in straight or curly quotes or else a run without spaces. */
const PART = /(?:(?<!\S)([-－]))?(?:["“”＂]([^"“”＂]*)["“”＂]|([^\s"“”＂]+))/g;
/** A run this long is taken for a sentence even with no stop word in it. */
const SENTENCE_CHARS = 7;
const WORD = new RegExp(`${WORD_CHARACTER}+[*＊]?`, 'gu');
/** A path, an address or an identifier. */
const TECHNICAL = /[/\\_@=]|\w\.\w|^--/;

/** Any text is a query: what is not an operator is a word. */
export function parseQuery(text: string): Query {
  const phrases = new Set<string>();
  const excluded = new Set<string>();
  const plain: string[] = [];
  for (const [whole, minus, quoted, bare = ''] of text.matchAll(PART)) {
    const body = (quoted ?? bare).trim();
    if (body === '') continue;
    // "--force" is a word, and "-5" a number.
    if (minus && (quoted !== undefined || /^\p{L}/u.test(body))) excluded.add(body);
    else if (quoted !== undefined) phrases.add(body);
    else plain.push(fold(whole));
  }
  const meaningful = plain.flatMap((chunk) => clausesOf(chunk, STOP_WORDS));
  const hasOwnWords = phrases.size > 0 || meaningful.some((clause) => clause.strength === 'enough');
  const clauses = hasOwnWords ? meaningful : plain.flatMap((chunk) => clausesOf(chunk, new Set()));
  return {
    clauses: distinct(clauses),
    phrases: [...phrases],
    excluded: [...excluded],
    dates: findDates(plain.join(' ')),
  };
}

/** A query of a text's words alone: no character in it is an operator. */
export function plainQuery(text: string): Query {
  return parseQuery(text.replace(/["“”＂*＊]|(?<!\S)[-－]+/g, ' '));
}

/** The stems and CJK pairs that say what a text is about. A character that is a word on its own stays. */
export function meaningfulTerms(text: string): string[] {
  const { clauses } = plainQuery(text);
  return clauses.filter(({ type, strength }) => type === 'term' && strength === 'enough').map((clause) => clause.text);
}

/** The word that the user may still be typing, folded. */
export function unfinishedWord(text: string): string | undefined {
  const last = Array.from(text.matchAll(PART)).at(-1);
  if (!last?.[3] || last[1] || !text.endsWith(last[3])) return undefined;
  const folded = fold(last[3]);
  const token = tokenize(folded).at(-1);
  return token && !token.cjk && folded.endsWith(token.text) ? token.text : undefined;
}

/** Passes each word of a query that is neither quoted, excluded, a prefix nor part of a path through `replace`. */
export function replacePlainWords(text: string, replace: (word: string) => string): string {
  return text.replace(PART, (whole, minus?: string, _quoted?: string, bare?: string) => {
    if (minus || bare === undefined || TECHNICAL.test(bare)) return whole;
    return bare.replace(WORD, (word) => (/^\p{L}+$/u.test(word) ? replace(word) : word));
  });
}

/** The session that a query may be naming: by its id, by Hermes's link to it, or by the last part of its id. */
export function namedSession(text: string): { id: string; mayBeEnding: boolean } | undefined {
  const id = /^["“]?(?:@session:[^\s/]+\/)?(\S+?)["”]?$/.exec(text.trim())?.[1];
  // An ordinary word is not taken for the end of an id.
  return id === undefined ? undefined : { id, mayBeEnding: id.length >= 6 && /[\d_]|^[a-f]+$/i.test(id) };
}

function clausesOf(chunk: string, stopWords: ReadonlySet<string>): Clause[] {
  const tokens = tokenize(chunk);
  const clauses = tokens.flatMap((token): Clause[] => {
    if (token.cjk) return cjkClauses(token.text, stopWords, tokens.length > 1);
    if (chunk[token.start + token.text.length] === '*')
      return [{ type: 'prefix', text: token.text, strength: 'enough' }];
    return stopWords.has(token.text) ? [] : [term(stem(token.text), 'enough')];
  });
  return isCompound(chunk, tokens) ? [...clauses, { type: 'sequence', text: chunk, strength: 'bonus' }] : clauses;
}

/** A path, an address or an identifier, whose parts count for more when they come together. */
function isCompound(chunk: string, tokens: readonly Token[]): boolean {
  return tokens.length > 1 && !/['*]/.test(chunk) && tokens.every((token) => !token.cjk);
}

/**
 * Pairs find messages, and single characters only lift them: otherwise 汤圆 would find every soup.
 * A word of one character is enough, though, when it stands alone or in a sentence.
 */
function cjkClauses(run: string, stopWords: ReadonlySet<string>, isFragment: boolean): Clause[] {
  const characters = Array.from(run);
  if (stopWords.has(run)) return [];
  // Two characters on their own are a word, but in "Tom的猫" they are what is left of a sentence.
  const mayBeTwoWords = isFragment && characters.some((character) => stopWords.has(character));
  if (characters.length === 1 || (characters.length === 2 && !mayBeTwoWords)) return [term(run, 'enough')];
  const letters = segment(run).flatMap((word) => {
    const own = Array.from(word);
    return own.map((text) => ({ text, stop: stopWords.has(word), alone: own.length === 1 }));
  });
  const isSentence = characters.length >= SENTENCE_CHARS || letters.some((letter) => letter.stop);
  const singles = letters
    .filter((letter) => !letter.stop)
    .map(({ text, alone }) => term(text, alone && isSentence ? 'enough' : 'bonus'));
  const pairs = pairsOf(characters).flatMap((pair, index) =>
    letters.slice(index, index + 2).some((letter) => letter.stop) ? [] : term(pair, 'enough'),
  );
  // A name may hold a stop word, and then only the whole of it tells it from its parts.
  const whole: Clause[] = characters.length < SENTENCE_CHARS ? [{ type: 'pairs', text: run, strength: 'bonus' }] : [];
  return [...pairs, ...singles, ...whole];
}

let segmenter: Intl.Segmenter | undefined;

/** Uses the dictionary that ships inside Node and every browser. */
function segment(run: string): string[] {
  segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
  return Array.from(segmenter.segment(run), (part) => part.segment);
}

function term(text: string, strength: Clause['strength']): Clause {
  return { type: 'term', text, strength };
}

function distinct(clauses: readonly Clause[]): Clause[] {
  const byKey = new Map<string, Clause>();
  for (const clause of clauses) {
    const key = `${clause.type}:${clause.text}`;
    if (byKey.get(key)?.strength !== 'enough') byKey.set(key, clause);
  }
  return [...byKey.values()];
}
