import { AppError } from '../errors';
import { closestEntries } from './match';
import { truncate } from '../text';

/** An added entry has only `after`, a removed one only `before`, and an edited one both. */
export interface EntryChange {
  before?: string;
  after?: string;
}

/** The difference between two states. A removal and an addition that share words are shown as one edit. */
export function diffEntries(before: readonly string[], after: readonly string[]): EntryChange[] {
  const added = without(after, before);
  const removed = without(before, after);
  // Pairing compares every removal with every addition, and a wholesale rewrite gains nothing from it.
  const pairable = added.length * removed.length <= 2500;
  const changes = removed.map((entry): EntryChange => {
    const [successor] = pairable ? closestEntries(added, entry) : [];
    if (successor === undefined) return { before: entry };
    added.splice(added.indexOf(successor), 1);
    return { before: entry, after: successor };
  });
  return [...changes, ...added.map((entry) => ({ after: entry }))];
}

/** Takes the change `before` → `after` back out of `current`, keeping everything that happened since. */
export function revertChange(
  before: readonly string[],
  after: readonly string[],
  current: readonly string[],
): string[] {
  const added = without(after, before);
  const [changedSince] = without(added, current);
  if (changedSince !== undefined) {
    const entry = truncate(changedSince, 80);
    const message = `'${entry}' was changed or removed later. Undo that change first, or restore an earlier state.`;
    throw new AppError('undo_conflict', message, { entry });
  }
  const result = without(current, added);
  const removed = new Set(without(before, after));
  let position = 0;
  for (const entry of before) {
    const index = result.indexOf(entry);
    if (index >= 0) position = index + 1;
    else if (removed.has(entry)) result.splice(position++, 0, entry);
  }
  return result;
}

export function without(entries: readonly string[], excluded: readonly string[]): string[] {
  const skip = new Set(excluded);
  return entries.filter((entry) => !skip.has(entry));
}
