import { cleanEntry, dedupe } from './memory/entries';

/** The kinds of record in which an erasure counts its changes. */
export const ERASE_PLACES = {
  history: 'History',
  decision: 'Review decisions',
  config: 'Earlier configs',
  index: 'Search index',
  conversation: 'Conversations kept here',
  skill: 'Skills that Make room created',
  point: 'Restore points',
  run: 'Update logs',
};

export type ErasePlace = keyof typeof ERASE_PLACES;

/** An entry without a text, and with no blank in its place. Undefined if no word is left. */
export function takeOut(entry: string, text: string): string | undefined {
  if (!entry.includes(text)) return entry;
  const join = (left: string, right: string) => left + (left.endsWith(' ') ? right.replace(/^ +/, '') : right);
  const rest = cleanEntry(entry.split(text).reduce(join));
  return /[\p{L}\p{N}]/u.test(rest) ? takeOut(rest, text) : undefined;
}

export function takeOutOfAll(entries: readonly string[], text: string): string[] {
  return dedupe(entries.flatMap((entry) => takeOut(entry, text) ?? []));
}
