import { countChars, normalizeNewlines, strip } from '../text';

export const DELIMITER = '\n§\n';

/** Reads a memory file's text as Hermes does. */
export function parseEntries(text: string): string[] {
  const pieces = normalizeNewlines(text.replace(/^\ufeff/, '')).split(DELIMITER);
  return dedupe(pieces.map(strip).filter(Boolean));
}

/** The canonical form, which passes the drift guard of every Hermes version. */
export function joinEntries(entries: readonly string[]): string {
  return entries.join(DELIMITER);
}

export function countUsed(entries: readonly string[]): number {
  return countChars(joinEntries(entries));
}

export function dedupe(entries: readonly string[]): string[] {
  return [...new Set(entries)];
}

/** The entry that Hermes would read back after this text was saved. */
export function cleanEntry(text: string): string {
  return strip(normalizeNewlines(text));
}

export function hasSeparatorLine(entry: string): boolean {
  return entry.split('\n').includes('§');
}

export function sameEntries(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((entry, index) => entry === b[index]);
}

/** An entry longer than the whole limit was not written by the memory tool: it is free text. */
export function findOversized(entries: readonly string[], limit: number): string | undefined {
  return entries.find((entry) => countChars(entry) > limit);
}

/** The first entry that would not come back unchanged once the list was saved and read again. */
export function findUnsafeEntry(entries: readonly string[]): string | undefined {
  const reread = parseEntries(joinEntries(entries));
  return entries.find((entry, index) => entry !== reread[index]);
}
