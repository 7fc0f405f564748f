import { findLostParts } from '../meaning/loss';
import { diffEntries, without } from '../memory/changes';
import { diffText } from '../memory/text-diff';

/** A time, a version or a path, which the diff takes apart. */
const VALUE = /\w+(?:[.:/@-]+\w+)*/g;

/** The entries that a change removed or cut down, where no `present` entry says the same. A guess, from words alone. */
export function lostEntries(before: readonly string[], after: readonly string[], present: readonly string[]): string[] {
  const texts = without(after, before);
  return diffEntries(before, after).flatMap(({ before: entry, after: successor }) => {
    if (entry === undefined || present.includes(entry)) return [];
    if (!/[\p{L}\p{N}]/u.test(entry)) return successor === undefined ? entry : [];
    const quoted = successor === undefined ? '' : correctedPart(entry, successor);
    return findLostParts({ entry, quoted, texts, staying: present }).length > 0 ? entry : [];
  });
}

/** A file does not say what its writer meant to change. Take the first value that gave way to another. */
function correctedPart(entry: string, successor: string): string {
  const parts = diffText(entry, successor);
  const index = parts.findIndex(({ kind }, at) => kind === 'removed' && parts[at + 1]?.kind === 'added');
  if (index < 0) return '';
  const start = parts.slice(0, index).reduce((sum, { kind, text }) => sum + (kind === 'added' ? 0 : text.length), 0);
  const end = start + (parts[index]?.text.length ?? 0);
  const [value] = [...entry.matchAll(VALUE)].filter(({ 0: text, index: at }) => at <= start && end <= at + text.length);
  return value?.[0] ?? entry.slice(start, end);
}
