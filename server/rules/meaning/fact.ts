import { isExact, isMeaningful, keysOf, tokenize, type Token } from './tokens';

export const MAX_FACT_CHARS = 500;
/** "Most of its words": two of three are enough, and one of two is not. */
export const MOST = 0.6;
const WEIGHTS: Partial<Record<Token['kind'], number>> = { value: 1, name: 1, word: 1, glyph: 0.5, light: 0.2 };

/** A text prepared once, for comparing with many others. */
export interface Parsed {
  text: string;
  tokens: Token[];
  keys: Set<string>;
}

export function parse(text: string): Parsed {
  const tokens = tokenize(text);
  return { text, tokens, keys: keysOf(tokens) };
}

export function hasMeaning({ tokens }: Parsed): boolean {
  return tokens.some((token) => WEIGHTS[token.kind] !== undefined);
}

/** True for every text that holds the fact, and for few others. It needs only the keys. */
export function mayHold(keys: Set<string>, fact: Parsed): boolean {
  const found = findTokens(keys, fact);
  return shareOf(fact.tokens, found) >= MOST && fact.tokens.every((token, at) => found[at] || !isExact(token));
}

/** The meaningful words of `source` that `text` lacks, as they were written. */
export function missingFrom(text: Parsed, source: Parsed): string[] {
  const gaps = findGaps(source.tokens, findTokens(text.keys, source));
  return [...new Set(gaps.map(({ start, end }) => spell(source.tokens.slice(start, end))))];
}

/** The share of the words of `source` that `text` has. */
export function shareIn(text: Parsed | string, source: Parsed | string): number {
  const { keys } = typeof text === 'string' ? parse(text) : text;
  const said = typeof source === 'string' ? parse(source) : source;
  return shareOf(said.tokens, findTokens(keys, said));
}

/** Gives a function that finds the texts with at least a share of a source's words, without going through them all. */
export function indexByKeys(texts: readonly Parsed[]): (source: Parsed, leastShare: number) => Parsed[] {
  const holders = new Map<string, number[]>();
  texts.forEach(({ keys }, place) => {
    for (const key of keys) {
      const places = holders.get(key);
      if (places) places.push(place);
      else holders.set(key, [place]);
    }
  });
  return ({ tokens }, leastShare) => {
    const matched = new Float64Array(texts.length);
    let total = 0;
    tokens.forEach((token, at) => {
      const weight = WEIGHTS[token.kind];
      if (weight === undefined) return;
      total += weight;
      const places = new Set(keysToFind(tokens, token, at).flatMap((key) => holders.get(key) ?? []));
      for (const place of places) matched[place] = (matched[place] ?? 0) + weight;
    });
    return texts.filter((_, place) => (matched[place] ?? 0) / total >= leastShare);
  };
}

/** For each token of a source, whether a text with these keys has it. */
export function findTokens(keys: Set<string>, { tokens }: Parsed): boolean[] {
  return tokens.map((token, at) => keysToFind(tokens, token, at).some((key) => keys.has(key)));
}

/** A Chinese character is found when it is in a pair that the text has, or stands alone and the text has it. */
function keysToFind(tokens: readonly Token[], { kind, key }: Token, at: number): string[] {
  if (kind !== 'glyph') return [key];
  const [before, after] = [tokens[at - 1], tokens[at + 1]];
  const pairs: string[] = [];
  if (before?.kind === 'glyph') pairs.push(before.key + key);
  if (after?.kind === 'glyph') pairs.push(key + after.key);
  return pairs.length > 0 ? pairs : [key];
}

function shareOf(tokens: readonly Token[], found: readonly boolean[]): number {
  let [matched, total] = [0, 0];
  tokens.forEach((token, at) => {
    const weight = WEIGHTS[token.kind] ?? 0;
    total += weight;
    if (found[at]) matched += weight;
  });
  return total === 0 ? 0 : matched / total;
}

export interface Gap {
  start: number;
  end: number;
}

/** The runs of meaningful tokens that were not found. */
export function findGaps(tokens: readonly Token[], found: readonly boolean[]): Gap[] {
  const gaps: Gap[] = [];
  tokens.forEach((token, at) => {
    if (found[at] || !isMeaningful(token)) return;
    const last = gaps.at(-1);
    if (last?.end === at) last.end++;
    else gaps.push({ start: at, end: at + 1 });
  });
  return gaps;
}

function spell(tokens: readonly Token[]): string {
  return tokens.map(({ text, kind }, at) => (at === 0 || kind === 'glyph' ? text : ` ${text}`)).join('');
}
