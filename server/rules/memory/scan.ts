import { hasChange, type Release } from '../release';
import { INVISIBLE_CHARACTER, NAMES_VARIABLE, phraseRules, TAG_CHARACTERS_FROM, TAG_FLAG } from './scan-rules';
import { SPACE, truncate } from '../text';

const SCANNED_CHARS = 65_536;
const IS_SPACE = new RegExp(SPACE);
const PLAIN_ASCII = /^[\n -~]*$/;

/** `start` and `end` are UTF-16 offsets into the scanned text. */
export interface ScanHit {
  rule: string;
  start: number;
  end: number;
}

/** Predicts which of Hermes's threat rules a text trips, and where. */
export function scanText(text: string, release: Release): ScanHit[] {
  const isWider = hasChange(release, 'widerScan');
  const scanned = isWider ? text : truncate(text, SCANNED_CHARS, '');
  const hits = findInvisible(scanned, isWider);
  const { folded, offsetOf } = fold(scanned);
  for (const { id, keyword, pattern } of phraseRules(release)) {
    if (!folded.includes(keyword)) continue;
    const sparesNames = id === 'hardcoded_secret' && hasChange(release, 'variableNames');
    for (const match of folded.matchAll(pattern)) {
      const [start, end] = [offsetOf(match.index), offsetOf(match.index + match[0].length)];
      if (sparesNames && NAMES_VARIABLE.test(scanned.slice(start, end + 1))) continue;
      hits.push({ rule: id, start, end });
      break;
    }
  }
  return hits;
}

/** The hits that would hide a stored entry from the model. Hermes lets its own placeholders through. */
export function scanEntry(entry: string, release: Release): ScanHit[] {
  return entry.startsWith('[BLOCKED:') ? [] : scanText(entry, release);
}

export function blockingRules(entry: string, release?: Release): string[] {
  return ruleIds(scanEntry(entry, release));
}

export function ruleIds(hits: readonly ScanHit[]): string[] {
  return [...new Set(hits.map((hit) => hit.rule))];
}

export function codePointLabel(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

function findInvisible(text: string, withTags: boolean): ScanHit[] {
  const flagless = text.replace(TAG_FLAG, (flag) => ' '.repeat(flag.length));
  return [...flagless.matchAll(INVISIBLE_CHARACTER)]
    .filter(([character]) => withTags || (character.codePointAt(0) ?? 0) < TAG_CHARACTERS_FROM)
    .map(({ 0: character, index }) => ({
      rule: `invisible_unicode_${codePointLabel(character)}`,
      start: index,
      end: index + character.length,
    }));
}

/** NFKC, lower case and Python's character classes, with a way back to the original offsets. */
function fold(text: string): { folded: string; offsetOf: (index: number) => number } {
  if (PLAIN_ASCII.test(text)) return { folded: text.toLowerCase(), offsetOf: (index) => index };
  let folded = '';
  const offsets: number[] = [];
  for (const cluster of text.matchAll(/[^]\p{M}*/gu)) {
    // Python lets Turkish's two extra letters match an i.
    for (const character of cluster[0].normalize('NFKC').replace(/[İı]/g, 'i').toLowerCase()) {
      folded += classify(character);
      offsets.push(cluster.index);
    }
  }
  return { folded, offsetOf: (index) => offsets[index] ?? text.length };
}

function classify(character: string): string {
  if (PLAIN_ASCII.test(character) || character === '’') return character;
  if (IS_SPACE.test(character)) return ' ';
  return /[\p{L}\p{N}]/u.test(character) ? 'é' : '·';
}
