import { isExact, isMeaningful, keysOf, tokenize, type Token } from './tokens';

export const MAX_FACT_CHARS = 500;
/** "Most of its words": two of three are enough, and one of two is not. */
export const MOST = 0.6;
const WEIGHTS: Partial<Record<Token['kind'], number>> = { value: 1, name: 1, word: 1, glyph: 0.5, light: 0.2 };
/** A text may spread a fact over twice the fact's length and this many words more, by how many of its words it has. */
const REACH = { some: 4, all: 40 };
/** A note names its subject first, and the rest goes on about it. */
const SUBJECT_WORDS = 3;

/** A text prepared once, for comparing with many others. */
export interface Parsed {
  text: string;
  tokens: Token[];
  keys: Set<string>;
}

export interface FactMatch {
  /** `near` is the same subject with another value, or without the value. */
  relation: 'holds' | 'near' | 'none';
  share: number;
  /** The fact's words that the text lacks, as they were typed. */
  missing: string[];
}

/** Anything that can say whether it has a key: a text's own keys, or a signature of them. */
export type KeySet = Pick<ReadonlySet<string>, 'has'>;

export function parse(text: string): Parsed {
  const tokens = tokenize(text);
  return { text, tokens, keys: keysOf(tokens) };
}

export function hasMeaning({ tokens }: Parsed): boolean {
  return tokens.some((token) => WEIGHTS[token.kind] !== undefined);
}

export function holds(text: Parsed, fact: Parsed): boolean {
  return mayHold(text.keys, fact) && matchFact(text, fact).relation === 'holds';
}

/** True for every text that holds the fact, and for few others. It needs only the keys. */
export function mayHold(keys: KeySet, fact: Parsed): boolean {
  const found = findTokens(keys, fact);
  return shareOf(fact.tokens, found) >= MOST && fact.tokens.every((token, at) => found[at] || !isExact(token));
}

/** A text holds a fact when it has most of its words and all of its values in one place, and does not say otherwise. */
export function matchFact(text: Parsed, fact: Parsed): FactMatch {
  const found = findTokens(text.keys, fact);
  const share = shareOf(fact.tokens, found);
  if (share === 0) return { relation: 'none', share, missing: [] };
  const gaps = findGaps(fact.tokens, found);
  const missing = gaps.map(({ start, end }) => spell(fact.tokens.slice(start, end)));
  const lacksValue = fact.tokens.some((token, at) => isExact(token) && !found[at]);
  const replaced = gaps.filter((gap) => isReplaced(gap, fact, text));
  // Any long text has a few of a fact's words somewhere. All of them are seldom there by chance.
  const reach = missing.length === 0 ? REACH.all : REACH.some;
  if (share >= MOST && !lacksValue && replaced.length === 0 && !isContradicted(fact, text)) {
    const isTogether = someStretch(text, fact, reach, (keys) => mayHold(keys, fact));
    return { relation: isTogether ? 'holds' : 'none', share, missing };
  }
  const subject = fact.tokens.map((token, at) => {
    const isDisputed = isExact(token) || replaced.some(({ start, end }) => at >= start && at < end);
    return isDisputed && !found[at] ? undefined : token;
  });
  const hasSubject = (keys: KeySet) => shareOf(subject, findTokens(keys, fact)) >= MOST;
  const isNear = hasSubject(text.keys) && someStretch(text, fact, reach, hasSubject);
  return { relation: isNear ? 'near' : 'none', share, missing };
}

/** The meaningful words of `source` that `text` lacks, as they were written. */
export function missingFrom(text: Parsed, source: Parsed): string[] {
  const gaps = findGaps(source.tokens, findTokens(text.keys, source));
  return [...new Set(gaps.map(({ start, end }) => spell(source.tokens.slice(start, end))))];
}

export function shareIn(text: Parsed, source: Parsed): number {
  return shareOf(source.tokens, findTokens(text.keys, source));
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

/** Whether one stretch of the text, read together with the text's subject, passes the test. */
function someStretch({ tokens, keys }: Parsed, fact: Parsed, reach: number, test: (keys: KeySet) => boolean): boolean {
  const words = fact.tokens.reduce((sum, { kind }) => sum + (WEIGHTS[kind] ?? 0), 0) * 2 + reach;
  if (stretchFrom(tokens, 0, words).length === tokens.length) return test(keys);
  const subject = keysOf(stretchFrom(tokens, 0, SUBJECT_WORDS));
  return tokens.some(({ kind, key }, start) => {
    // A value can match by one of its parts.
    if (WEIGHTS[kind] === undefined || (kind !== 'value' && !fact.keys.has(key))) return false;
    const own = keysOf(stretchFrom(tokens, start, words));
    return test({ has: (wanted) => own.has(wanted) || subject.has(wanted) });
  });
}

function stretchFrom(tokens: readonly Token[], start: number, words: number): Token[] {
  let end = start;
  for (let left = words; left > 0 && end < tokens.length; end++) left -= WEIGHTS[tokens[end]?.kind ?? 'stop'] ?? 0;
  return tokens.slice(start, end);
}

function findTokens(keys: KeySet, { tokens }: Parsed): boolean[] {
  return tokens.map((token, at) => keysToFind(tokens, token, at).some((key) => keys.has(key)));
}

/** A Chinese character is found when it is in a pair that the text has, or stands alone and the text has it. */
function keysToFind(tokens: readonly Token[], { kind, key }: Token, at: number): string[] {
  if (kind !== 'glyph') return [key];
  const before = tokens[at - 1];
  const after = tokens[at + 1];
  const pairs: string[] = [];
  if (before?.kind === 'glyph') pairs.push(before.key + key);
  if (after?.kind === 'glyph') pairs.push(key + after.key);
  return pairs.length > 0 ? pairs : [key];
}

function shareOf(tokens: readonly (Token | undefined)[], found: readonly boolean[]): number {
  let [matched, total] = [0, 0];
  tokens.forEach((token, at) => {
    const weight = (token && WEIGHTS[token.kind]) ?? 0;
    total += weight;
    if (found[at]) matched += weight;
  });
  return total === 0 ? 0 : matched / total;
}

interface Gap {
  start: number;
  end: number;
}

function findGaps(tokens: readonly Token[], found: readonly boolean[]): Gap[] {
  const gaps: Gap[] = [];
  tokens.forEach((token, at) => {
    if (found[at] || !isMeaningful(token)) return;
    const last = gaps.at(-1);
    if (last?.end === at) last.end++;
    else gaps.push({ start: at, end: at + 1 });
  });
  return gaps;
}

/** Whether the text has other words in the gap's place, as "uses pnpm workspaces" has for "uses yarn workspaces". */
function isReplaced({ start, end }: Gap, fact: Parsed, text: Parsed): boolean {
  const anchor = (token?: Token) => (token?.kind === 'break' ? undefined : token?.key);
  const [left, right] = [anchor(fact.tokens[start - 1]), anchor(fact.tokens[end])];
  if (left === undefined && right === undefined) return false;
  const isOther = (token?: Token) =>
    token !== undefined && isMeaningful(token) && token.kind !== 'value' && !fact.keys.has(token.key);
  return text.tokens.some((token, from) => {
    if (!isOther(token) || (left !== undefined && text.tokens[from - 1]?.key !== left)) return false;
    let to = from;
    while (isOther(text.tokens[to])) to++;
    return right === undefined || text.tokens[to]?.key === right;
  });
}

/** Whether one says "not" where the other does not. Bare keywords take no side. */
function isContradicted(fact: Parsed, text: Parsed): boolean {
  const isNegation = (token: Token) => token.kind === 'negation';
  if (fact.tokens.some(isNegation))
    return !text.tokens.some((token, at) => isNegation(token) && bearsOn(fact, text, at));
  const isClaimed = (key: string, before?: Token) =>
    fact.tokens.some((token, at) => {
      if (token.key !== key) return false;
      const previous = fact.tokens[at - 1];
      if (token.kind === 'light') return true;
      return previous !== undefined && (!isMeaningful(previous) || previous.key === before?.key);
    });
  return text.tokens.some((token, at) => {
    const denied = isNegation(token) && text.tokens.slice(at + 1, at + 4).find(({ kind }) => kind !== 'stop');
    if (!denied || denied.kind === 'break') return false;
    // "Uses tabs; never uses spaces" denies only one of its two uses.
    const occursOnce = text.tokens.filter(({ key }) => key === denied.key).length === 1;
    return occursOnce && isClaimed(denied.key, text.tokens[at - 1]);
  });
}

/** Whether the clause around a token has one of the fact's words, or no words of its own, as in "Shellfish? Never." */
function bearsOn(fact: Parsed, { tokens }: Parsed, at: number): boolean {
  let [start, end] = [at, at];
  while (start > 0 && tokens[start - 1]?.kind !== 'break') start--;
  while (end < tokens.length && tokens[end]?.kind !== 'break') end++;
  const clause = tokens.slice(start, end).filter(({ kind }) => WEIGHTS[kind] !== undefined);
  return clause.length === 0 || findTokens(keysOf(clause), fact).includes(true);
}

function spell(tokens: readonly Token[]): string {
  return tokens.map(({ text, kind }, at) => (at === 0 || kind === 'glyph' ? text : ` ${text}`)).join('');
}
