import { countUsed } from '../memory/entries';
import type { Operation } from '../memory/payload';
import { countChars } from '../text';

/** The changes to a memory file that the owner chose in Make room. */
export interface RoomChanges {
  /** A merge of one entry shortens it. */
  merges: readonly { entries: readonly string[]; text: string }[];
  /** Entries that leave the file, whether for a skill, for the provider or for good. */
  leaving: readonly string[];
  /** The write that did not fit. */
  operations: readonly Operation[];
}

/** Each entry is pinned by its whole text, so one that the agent has changed since is a conflict. */
export function roomOperations({ merges, leaving, operations }: RoomChanges): Operation[] {
  const remove = (entry: string): Operation => ({ action: 'remove', matched_entry: entry });
  const merging = merges.flatMap(({ entries: [first = '', ...others], text }): Operation[] => [
    ...others.map(remove),
    { action: 'replace', matched_entry: first, content: text },
  ]);
  return [...leaving.map(remove), ...merging, ...operations];
}

export function savedByMerge(entries: readonly string[], text: string): number {
  return countUsed(entries) - countChars(text);
}
