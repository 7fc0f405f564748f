import { INVISIBLE_CHARACTER, PHRASE_RULES } from './scan-rules';
import { SPACE, truncate } from './text';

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
export function scanText(text: string): ScanHit[] {
  const scanned = truncate(text, SCANNED_CHARS, '');
  const hits = Array.from(scanned.matchAll(INVISIBLE_CHARACTER), (match) => ({
    rule: `invisible_unicode_${codePointLabel(match[0])}`,
    start: match.index,
    end: match.index + 1,
  }));
  const { folded, offsetOf } = fold(scanned);
  for (const { id, keyword, pattern } of PHRASE_RULES) {
    const match = folded.includes(keyword) && pattern.exec(folded);
    if (match) hits.push({ rule: id, start: offsetOf(match.index), end: offsetOf(match.index + match[0].length) });
  }
  return hits;
}

/** The hits that would hide a stored entry from the model. Hermes lets its own placeholders through. */
export function scanEntry(entry: string): ScanHit[] {
  return entry.startsWith('[BLOCKED:') ? [] : scanText(entry);
}

export function blockingRules(entry: string): string[] {
  return ruleIds(scanEntry(entry));
}

export function ruleIds(hits: readonly ScanHit[]): string[] {
  return [...new Set(hits.map((hit) => hit.rule))];
}

export function codePointLabel(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** NFKC, lower case and Python's character classes, with a way back to the original offsets. */
function fold(text: string): { folded: string; offsetOf: (index: number) => number } {
  if (PLAIN_ASCII.test(text)) return { folded: text.toLowerCase(), offsetOf: (index) => index };
  let folded = '';
  const offsets: number[] = [];
  for (const cluster of text.matchAll(/[^]\p{M}*/gu)) {
    for (const character of cluster[0].normalize('NFKC').toLowerCase()) {
      folded += classify(character);
      offsets.push(cluster.index);
    }
  }
  return { folded, offsetOf: (index) => offsets[index] ?? text.length };
}

function classify(character: string): string {
  if (PLAIN_ASCII.test(character)) return character;
  if (IS_SPACE.test(character)) return ' ';
  return /[\p{L}\p{N}]/u.test(character) ? 'é' : '·';
}
