import { strip } from '../text';
import { findText, plainOffsets, plainPunctuation, type Match } from './find-text';
import { matchingBlocks } from './sequence-matcher';

export interface Patch {
  oldText: string;
  newText: string;
  replaceAll?: boolean;
}

export type Patched =
  | { text: string; match: Match; line: number }
  | { fault: 'identical' | 'no_match' | 'applied' | 'several' | 'stray_escape' };

/** What Hermes's patch makes of a text. A `similar` match is only a guess, for a person to confirm. */
export function patchText(text: string, { oldText, newText, replaceAll }: Patch): Patched {
  if (oldText === newText) return { fault: 'identical' };
  const found = findText(text, oldText);
  if (!found) return { fault: strip(newText) !== '' && text.includes(newText) ? 'applied' : 'no_match' };
  const { match, spans } = found;
  if (spans.length > 1 && !replaceAll) return { fault: 'several' };
  const region = spans.map((span) => text.slice(...span)).join('');
  const isStray = (escape: string) => newText.includes(escape) && oldText.includes(escape) && !region.includes(escape);
  if (["\\'", '\\"'].some(isStray)) return { fault: 'stray_escape' };

  let replacement = newText;
  if (region.includes('\t')) replacement = replacement.replaceAll('\\t', '\t');
  if (match === 'punctuation') replacement = keepPunctuation(region, oldText, replacement);
  const patched = spans.reduceRight(
    (result, [start, end]) =>
      result.slice(0, start) + reindent(replacement, oldText, text.slice(start, end)) + result.slice(end),
    text,
  );
  if (match === 'similar' && patched === text) return { fault: 'applied' };
  return { text: patched, match, line: text.slice(0, spans[0]?.[0]).split('\n').length };
}

/** Shifts the new lines by as much as the file's indent differs from the one that the patch assumed. */
function reindent(replacement: string, oldText: string, region: string): string {
  const indentOf = (text: string) =>
    text
      .split('\n')
      .find(strip)
      ?.match(/^[ \t]*/)?.[0];
  const [assumed, actual] = [indentOf(oldText), indentOf(region)];
  if (assumed === undefined || actual === undefined || assumed === actual) return replacement;
  const shift = (line: string) =>
    actual + (line.startsWith(assumed) ? line.slice(assumed.length) : line.replace(/^[ \t]+/, ''));
  return replacement
    .split('\n')
    .map((line) => (strip(line) === '' ? line : shift(line)))
    .join('\n');
}

/** Whatever the patch leaves as it was keeps the file's own quotes and dashes. */
function keepPunctuation(region: string, oldText: string, replacement: string): string {
  const plain = plainPunctuation(oldText);
  if (plain !== plainPunctuation(region)) return replacement;
  const [own, next] = [Array.from(region), Array.from(replacement)];
  const offsets = plainOffsets(own);
  let result = '';
  let taken = 0;
  for (const { a, b, size } of matchingBlocks(Array.from(plain), next)) {
    // A run that starts inside a dash or an ellipsis makes Hermes copy from the region's start.
    const [start, end] = [Math.max(0, offsets.indexOf(a)), offsets.findIndex((offset) => offset >= a + size)];
    result += next.slice(taken, b).join('') + own.slice(start, end).join('');
    taken = b + size;
  }
  return result + next.slice(taken).join('');
}
