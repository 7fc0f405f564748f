import { dedupe } from './entries';
import { countChars, strip } from '../text';

/** From the coarsest seam to the finest: headings, paragraphs, top-level lines, sentences, words. */
const SEAMS = [/(?=^#{1,6} )/m, /(?<=\n\n)/, /(?<=\n)(?=\S)/, /(?<=[.!?]\s|[。！？；])/, /(?<=\s)/];
const COMFORTABLE_ENTRY_CHARS = 500;

const PADDED_SEPARATOR = /\n(?:[^\S\n]+§[^\S\n]*|§[^\S\n]+)\n/;

/** Hermes does not split at a § with spaces beside it, so it reads what were meant as two entries as one. */
export function hasPaddedSeparator(entry: string): boolean {
  return PADDED_SEPARATOR.test(entry);
}

export function splitAtPaddedSeparators(entries: readonly string[]): string[] {
  return dedupe(entries.flatMap((entry) => entry.split(PADDED_SEPARATOR).map(strip)).filter(Boolean));
}

/** Cuts at every line that is only §, even the first or last of an entry, where Hermes does not. */
export function splitAtEverySeparator(text: string): string[] {
  const pieces = [''];
  for (const line of text.split('\n')) {
    if (strip(line) === '§') pieces.push('');
    else pieces[pieces.length - 1] += `${line}\n`;
  }
  return pieces.map(strip).filter(Boolean);
}

/** Cuts every entry that is longer than the limit into entries. Only whitespace and bare § lines are dropped. */
export function splitOversized(entries: readonly string[], limit: number): string[] {
  const size = Math.max(1, Math.min(limit, COMFORTABLE_ENTRY_CHARS));
  return dedupe(entries.flatMap((entry) => (countChars(entry) > limit ? splitFreeText(entry, size) : [entry])));
}

function splitFreeText(text: string, size: number): string[] {
  return splitAtEverySeparator(text)
    .flatMap((part) => cut(part, size, 0))
    .map((piece) => strip(strip(piece).replace(/^§$/gm, '')))
    .filter(Boolean);
}

function cut(text: string, size: number, depth: number): string[] {
  if (countChars(text) <= size) return [text];
  const seam = SEAMS[depth];
  if (!seam) return pack(Array.from(text), size);
  const pieces = text.split(seam).flatMap((piece) => cut(piece, size, depth + 1));
  // A section is an entry of its own; smaller pieces are joined again while they fit.
  return depth === 0 ? pieces : pack(pieces, size);
}

function pack(pieces: readonly string[], size: number): string[] {
  const packed: string[] = [];
  let open = '';
  for (const piece of pieces) {
    if (open !== '' && countChars(open) + countChars(piece) > size) {
      packed.push(open);
      open = '';
    }
    open += piece;
  }
  return [...packed, open];
}
