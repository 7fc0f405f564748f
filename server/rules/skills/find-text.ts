import { strip } from '../text';
import { similarity } from './sequence-matcher';

// Where Hermes finds the text that a patch replaces. Its oddities are kept: the result must be the same to the byte.

export type Span = readonly [start: number, end: number];

/** What had to be forgiven. `similar` is a guess. */
export const MATCHES = ['exact', 'spacing', 'escapes', 'punctuation', 'similar'] as const;
export type Match = (typeof MATCHES)[number];

const PLAIN: Record<string, string> = {
  '“': '"',
  '”': '"',
  '‘': "'",
  '’': "'",
  '—': '--',
  '–': '-',
  '…': '...',
  '\u00a0': ' ',
};
const FANCY = new RegExp(`[${Object.keys(PLAIN).join('')}]`, 'g');
const ALIKE_LINES = 0.8;

/** In Hermes's order. Two more of its matches, for indents and outer lines, find only what `byLines` has found. */
const FINDERS: [Match, (text: string, sought: string) => Span[]][] = [
  ['exact', exactly],
  ['spacing', byLines],
  ['spacing', byWords],
  ['escapes', (text, sought) => exactly(text, unescape(sought))],
  ['punctuation', byPlainPunctuation],
  ['similar', byOuterLines],
  ['similar', byAlikeLines],
];

export function findText(text: string, sought: string): { match: Match; spans: Span[] } | undefined {
  for (const [match, find] of FINDERS) {
    const spans = find(text, sought);
    if (spans.length > 0) return { match, spans };
  }
  return undefined;
}

export function plainPunctuation(text: string): string {
  return text.replace(FANCY, (character) => PLAIN[character] ?? character);
}

/** Where each character lands once its punctuation is plain, and last where the text ends. */
export function plainOffsets(characters: readonly string[]): number[] {
  let offset = 0;
  return [0, ...characters.map((character) => (offset += PLAIN[character]?.length ?? 1))];
}

function exactly(text: string, sought: string): Span[] {
  const spans: Span[] = [];
  for (let at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + sought.length)) {
    spans.push([at, at + sought.length]);
  }
  return spans;
}

function unescape(text: string): string {
  return text.replaceAll('\\n', '\n').replaceAll('\\t', '\t').replaceAll('\\r', '\r');
}

/** Each run of `count` lines, by the index of its first. */
function blocksOf(text: string, count: number): { first: number; span: Span }[] {
  let offset = 0;
  const starts = [0, ...text.split('\n').map((line) => (offset += line.length + 1))];
  return starts.slice(count).map((next, first) => ({ first, span: [starts[first] ?? 0, next - 1] }));
}

function strippedLines(text: string): string[] {
  return text.split('\n').map(strip);
}

function byLines(text: string, sought: string): Span[] {
  const [lines, wanted] = [strippedLines(text), strippedLines(sought)];
  return blocksOf(text, wanted.length)
    .filter(({ first }) => wanted.every((line, index) => line === lines[first + index]))
    .map(({ span }) => span);
}

function byWords(text: string, sought: string): Span[] {
  const collapse = (spaced: string) => spaced.replace(/[ \t]+/g, ' ');
  const isBlank = (index: number) => text[index] === ' ' || text[index] === '\t';
  const collapsed = collapse(text);
  const spans = exactly(collapsed, collapse(sought));
  if (spans.length === 0) return [];
  // Once a run has had a real space, Hermes counts the rest of that run with the character after it.
  let at = 0;
  const places = text.split('').map((character, index) => {
    const moves = character === collapsed[at] || (collapsed[at] === ' ' && isBlank(index) && !isBlank(index + 1));
    return moves ? at++ : at;
  });
  return spans.map(([start, end]) => {
    let last = places.lastIndexOf(end - 1) + 1;
    if (end < collapsed.length && collapsed[end - 1] === ' ') while (isBlank(last)) last++;
    return [places.indexOf(start), last];
  });
}

function byPlainPunctuation(text: string, sought: string): Span[] {
  const [plainText, plainSought] = [plainPunctuation(text), plainPunctuation(sought)];
  if (plainText === text && plainSought === sought) return [];
  const exact = exactly(plainText, plainSought);
  const offsets = plainOffsets(text.split(''));
  return (exact.length > 0 ? exact : byLines(plainText, plainSought)).flatMap(([start, end]): Span[] => {
    const first = offsets.indexOf(start);
    return first < 0 || first === text.length ? [] : [[first, offsets.findIndex((offset) => offset >= end)]];
  });
}

/** The first and last lines are the same, and what lies between them is alike. */
function byOuterLines(text: string, sought: string): Span[] {
  const [lines, wanted] = [plainPunctuation(text).split('\n'), plainPunctuation(sought).split('\n')];
  const last = wanted.length - 1;
  const agrees = (first: number, index: number) => strip(lines[first + index] ?? '') === strip(wanted[index] ?? '');
  const blocks = blocksOf(text, wanted.length).filter(
    ({ first }) => last > 0 && agrees(first, 0) && agrees(first, last),
  );
  const middle = wanted.slice(1, -1).join('\n');
  return best(blocks, (first) =>
    similarity(lines.slice(first + 1, first + last).join('\n'), middle, blocks.length === 1 ? 0.5 : 0.7),
  );
}

/** At least half of the lines are alike. Hermes is content if those are blank; that is no place to suggest. */
function byAlikeLines(text: string, sought: string): Span[] {
  const [lines, wanted] = [strippedLines(text), strippedLines(sought)];
  return best(blocksOf(text, wanted.length), (first) => {
    const scores: number[] = [];
    let misses = 0;
    for (const [index, line] of wanted.entries()) {
      const score = similarity(line, lines[first + index] ?? '', ALIKE_LINES);
      if (score === 0 && ++misses > wanted.length / 2) return 0;
      if (line !== '') scores.push(score);
    }
    return scores.reduce((sum, score) => sum + score, 0);
  });
}

function best(blocks: readonly { first: number; span: Span }[], scoreAt: (first: number) => number): Span[] {
  const scored = blocks.map(({ first, span }) => ({ span, score: scoreAt(first) })).filter(({ score }) => score > 0);
  const [first] = scored.sort((a, b) => b.score - a.score);
  return first ? [first.span] : [];
}
