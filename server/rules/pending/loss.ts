import { wordSet } from '../memory/match';
import { normalizeNewlines, strip } from '../text';

const CLAUSE = /[^]+?(?:[.,;!?]+(?=\s|$)|[。，；！？\n]+|$)/g;
/** The share of a clause's words that must survive. The clause being corrected is expected to change more. */
const KEPT_SHARE = { corrected: 0.4, untouched: 0.6 };

/**
 * Models send `replace` as if it swapped only `old_text`, but it overwrites the whole entry.
 * These are the parts of the entry outside `old_text` that none of the new texts carries on.
 */
export function droppedParts(entry: string, oldText: string, newTexts: readonly string[]): string[] {
  const span = strip(normalizeNewlines(oldText));
  const found = span === '' ? -1 : entry.indexOf(span);
  const [start, end] = found < 0 ? [0, 0] : [found, found + span.length];
  const kept = wordSet(newTexts.join('\n'));
  // A span that was retyped with other quotes or dashes has no position, so its words stand for it.
  if (found < 0) for (const word of wordSet(span)) kept.add(word);

  const parts: { from: number; to: number }[] = [];
  for (const { 0: clause, index: from } of entry.matchAll(CLAUSE)) {
    const to = from + clause.length;
    const isCorrected = from < end && to > start;
    const rest = isCorrected ? `${entry.slice(from, start)} ${entry.slice(end, to)}` : clause;
    if (keptShare(rest, kept) >= KEPT_SHARE[isCorrected ? 'corrected' : 'untouched']) continue;
    const previous = parts.at(-1);
    if (previous?.to === from) previous.to = to;
    else parts.push({ from, to });
  }
  return parts.map(({ from, to }) => strip(entry.slice(from, to)));
}

/** Weighted by length, so that "the" and "is" count for little. */
export function keptShare(text: string, kept: ReadonlySet<string>): number {
  const words = [...wordSet(text)];
  const weigh = (some: string[]) => some.reduce((sum, word) => sum + word.length, 0);
  return words.length === 0 ? 1 : weigh(words.filter((word) => kept.has(word))) / weigh(words);
}
