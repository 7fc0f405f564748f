import { remembering } from '../remembering';
import { CJK_RANGES, strip } from '../text';
import { foldTypography } from '../typography';
import { dedupe } from './entries';

const WORD_RUN = new RegExp(`([${CJK_RANGES}]+)|(?:(?![${CJK_RANGES}])[\\p{L}\\p{N}_])+`, 'gu');
const CLOSE_ENOUGH = 0.3;

const wordsOfEntry = remembering(wordSet);
const foldEntry = remembering(foldTypography);

/** The distinct entries that `oldText` names. The first tier with a hit decides: equal, containing, folded. */
export function findMatches(entries: readonly string[], oldText: string): string[] {
  const needle = strip(oldText);
  if (entries.includes(needle)) return [needle];
  const containing = entries.filter((entry) => entry.includes(needle));
  if (containing.length > 0 || !/[\p{L}\p{N}]/u.test(needle)) return dedupe(containing);
  const folded = foldTypography(needle);
  return dedupe(entries.filter((entry) => foldEntry(entry).includes(folded)));
}

/** Up to three entries that share the most words with `text`, best first. */
export function closestEntries(entries: readonly string[], text: string): string[] {
  const wanted = [...wordSet(text)];
  return entries
    .map((entry) => {
      const words = wordsOfEntry(entry);
      return { entry, score: wanted.filter((word) => words.has(word)).length / wanted.length };
    })
    .filter(({ score }) => score >= CLOSE_ENOUGH)
    .sort((a, b) => b.score - a.score)
    .slice(0, 3)
    .map(({ entry }) => entry);
}

/** Whether an entry has every word of what was typed into a filter, whatever its case or width. */
export function matchesFilter(entry: string, filter: string): boolean {
  const [text = '', words = ''] = [entry, filter].map((part) => part.normalize('NFKC').toLowerCase());
  return words.split(/\s+/).every((word) => text.includes(word));
}

/** Lower-case words. Unspaced scripts give overlapping character pairs instead. */
export function wordSet(text: string): Set<string> {
  const words = new Set<string>();
  for (const [run, unspaced] of text.toLowerCase().matchAll(WORD_RUN)) {
    const characters = Array.from(unspaced ?? '');
    if (characters.length < 2) words.add(run);
    for (let index = 1; index < characters.length; index++) words.add(characters.slice(index - 1, index + 1).join(''));
  }
  return words;
}
