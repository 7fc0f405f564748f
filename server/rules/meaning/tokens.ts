import { stemmer } from 'stemmer';
import { CJK_RANGES } from '../text';
import * as vocabulary from './vocabulary';

/** `value` is a number, path or identifier, `name` a proper noun, and `glyph` one character of an unspaced script. */
type TokenKind = 'value' | 'name' | 'word' | 'glyph' | 'light' | 'stop' | 'negation' | 'break';

export interface Token {
  kind: TokenKind;
  /** What two tokens are compared by. */
  key: string;
  text: string;
}

const LETTER = `(?:(?![${CJK_RANGES}])[\\p{L}\\p{M}\\p{N}_])`;
const NUMERAL = '[零〇一二两三四五六七八九十]';
const CHINESE_WORDS = new Map<string, TokenKind>([
  ...vocabulary.CHINESE_STOP_WORDS.map((word) => [word, 'stop'] as const),
  ...vocabulary.CHINESE_LIGHT_WORDS.map((word) => [word, 'light'] as const),
  ...vocabulary.CHINESE_NEGATIONS.map((word) => [word, 'negation'] as const),
]);
const TOKEN = new RegExp(
  [
    '(?:周|星期|礼拜)(?<weekday>[一二三四五六日天])',
    `(?<numeral>(?!一[个台次天年只位])${NUMERAL}{1,3})(?=[月号日点岁个台次天年只位楼层周]|小时|分钟)`,
    `(?<known>${[...CHINESE_WORDS.keys()].sort((a, b) => b.length - a.length).join('|')})`,
    `(?<glyph>[${CJK_RANGES}])`,
    `(?<run>(?:~?/|\\.{1,2}/)?\\.?${LETTER}+(?:(?:[-./\\\\:@=+]{1,3}|(?<=\\d),(?=\\d{3}(?!\\d)))${LETTER}+)*(?:\\+\\+|#)?)`,
    '[.,;!?。、\\n]',
  ].join('|'),
  'gu',
);

const CANONICAL = new Map(
  vocabulary.SYNONYMS.flatMap((group) => group.map((word) => [stemmer(word), stemmer(group[0] ?? word)] as const)),
);
const LIGHT_KEYS = new Set(vocabulary.LIGHT_WORDS.map(wordKey));
const VALUE_KEYS = new Set(vocabulary.VALUE_WORDS.map(wordKey));

/** Case, accents, full-width forms, inflection and the spelling of small numbers make no difference to the keys. */
export function tokenize(text: string): Token[] {
  const plain = text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\b(?:ca|wo|(\w{1,6}))n['’]t\b/gi, '$1 not');
  // In a heading, or in shouting, a capital marks nothing.
  const capitalsMarkNames = /(?<!\p{L})\p{Ll}/u.test(plain);
  const tokens: Token[] = [];
  for (const match of plain.matchAll(TOKEN)) {
    const { weekday, numeral, known, glyph, run } = match.groups ?? {};
    const [found] = match;
    if (weekday) tokens.push({ kind: 'name', key: `周${weekday.replace('天', '日')}`, text: found });
    else if (numeral) tokens.push({ kind: 'value', key: chineseNumber(numeral), text: found });
    else if (known) tokens.push({ kind: CHINESE_WORDS.get(known) ?? 'stop', key: found, text: found });
    else if (glyph) tokens.push({ kind: 'glyph', key: found, text: found });
    else if (!run) tokens.push({ kind: 'break', key: '.', text: found });
    else {
      const startsSentence = /(^|[.!?:\n])\W*$/.test(plain.slice(Math.max(0, match.index - 4), match.index));
      tokens.push(...readRun(run, capitalsMarkNames && !startsSentence));
    }
  }
  return tokens;
}

export function isMeaningful({ kind }: Token): boolean {
  return kind === 'value' || kind === 'name' || kind === 'word' || kind === 'glyph';
}

export function isExact({ kind }: Token): boolean {
  return kind === 'value' || kind === 'name';
}

export function isNegation({ kind }: Token): boolean {
  return kind === 'negation';
}

/** In words, of which a Chinese character is half. */
export function weigh(tokens: readonly Token[]): number {
  return tokens.reduce((sum, { kind }) => sum + (kind === 'glyph' ? 0.5 : 1), 0);
}

/** Every key that a text answers to: its tokens, the parts of its paths, and its character pairs. */
export function keysOf(tokens: readonly Token[]): Set<string> {
  const keys = new Set<string>();
  let previousGlyph = '';
  for (const token of tokens) {
    keys.add(token.key);
    if (token.kind === 'value') for (const part of partsOf(token.key)) keys.add(part);
    if (token.kind === 'glyph') keys.add(previousGlyph + token.key);
    // A pair may span a particle, so that 服务器的端口 holds 服务器端口.
    if (token.kind !== 'stop') previousGlyph = token.kind === 'glyph' ? token.key : '';
  }
  return keys;
}

function readRun(run: string, capitalIsName: boolean): Token[] {
  const lower = run.toLowerCase();
  const quantity = /^(\d+(?:\.\d+)?)([a-z]{1,3})$/.exec(lower);
  if (quantity) return quantity.slice(1).flatMap((part) => (/^(st|nd|rd|th)$/.test(part) ? [] : readRun(part, false)));
  if (/^\p{L}+(-\p{L}+)+$/u.test(run)) return run.split('-').flatMap((part) => readRun(part, capitalIsName));
  if (/[^\p{L}\p{M}]/u.test(run)) return [{ kind: 'value', key: valueKey(lower), text: run }];
  if (vocabulary.ARTICLES.has(lower)) return [];
  if (vocabulary.STOP_WORDS.has(lower) && !(capitalIsName && run === 'May'))
    return [{ kind: 'stop', key: lower, text: run }];
  if (vocabulary.NEGATIONS.has(lower)) return [{ kind: 'negation', key: 'not', text: run }];
  const number = vocabulary.NUMBER_WORDS.indexOf(lower);
  if (number >= 0) return [{ kind: 'value', key: String(number), text: run }];
  const key = wordKey(lower);
  if (LIGHT_KEYS.has(key)) return [{ kind: 'light', key, text: run }];
  const isName = VALUE_KEYS.has(key) || (capitalIsName && run !== lower);
  return [{ kind: isName ? 'name' : 'word', key, text: run }];
}

function wordKey(word: string): string {
  const bare = word.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
  const stem = stemmer(vocabulary.IRREGULAR_FORMS.get(bare) ?? bare);
  return CANONICAL.get(stem) ?? stem;
}

function valueKey(value: string): string {
  return value.replaceAll(',', '').replace(/^0(?=\d(?::\d\d)?$)/, '');
}

function partsOf(value: string): string[] {
  const segments = value.split(/[/\\:@=+]+/);
  const pieces = segments.flatMap((segment) => (/^[\d.]+$/.test(segment) ? [] : segment.split(/[-._]+/)));
  return [...segments, ...pieces]
    .filter(Boolean)
    .map((part) => (/^\p{L}+$/u.test(part) ? wordKey(part) : valueKey(part)));
}

function chineseNumber(numeral: string): string {
  const digits = (text: string) =>
    Array.from(text, (digit) => '零一二三四五六七八九'.indexOf(digit.replace('两', '二').replace('〇', '零'))).join('');
  const [tens = '', ones] = numeral.split('十');
  return ones === undefined ? digits(tens) : `${digits(tens) || '1'}${digits(ones) || '0'}`;
}
