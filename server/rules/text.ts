import { orNothing } from './errors';

/** Python's whitespace. JavaScript's `\s` adds U+FEFF and lacks U+001C to U+001F and U+0085. */
export const SPACE = '[\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000]';
const IS_SPACE = new RegExp(SPACE);

/** Scripts that are written without spaces between words, as the inside of a `u`-flag character class. */
export const CJK_RANGES =
  '\\u3040-\\u30ff\\u3400-\\u4dbf\\u4e00-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff\\u{20000}-\\u{323af}';

/** Python's `str.strip()`. */
export function strip(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && IS_SPACE.test(text.charAt(start))) start++;
  while (end > start && IS_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

/** Python's `len()`: code points, not UTF-16 units. */
export function countChars(text: string): number {
  return text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);
}

export function normalizeNewlines(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

export function truncate(text: string, maxChars: number, ellipsis = '…'): string {
  if (countChars(text) <= maxChars) return text;
  const characters = Array.from(text.slice(0, maxChars * 2));
  return characters.slice(0, maxChars).join('') + ellipsis;
}

/** Comma grouping in every locale, as Hermes prints numbers. */
export function groupDigits(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asRecord(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function looksLikeJson(text: string): boolean {
  return /^\s*(\{\s*["}]|\[\s*["{])/.test(text) || /"format":\s*"memdesk-/.test(text);
}

/** As people type one: "4,000", "4 000", or the full-width digits of a Chinese input method. "1,5" is not one. */
export function parseWholeNumber(text: string): number | undefined {
  const plain = text.normalize('NFKC').trim();
  const number = /^\d+([, ]\d{3,})*$/.test(plain) ? Number(plain.replace(/\D/g, '')) : undefined;
  return Number.isSafeInteger(number) ? number : undefined;
}

/** JSON.parse takes any depth, and whatever then walks the value runs out of stack. */
export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes('call stack');
}

export function parseJson(value: unknown): unknown {
  return typeof value === 'string' ? orNothing((): unknown => JSON.parse(value)) : value;
}
