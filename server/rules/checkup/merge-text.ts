import { missingFrom, parse, type Parsed } from '../meaning/fact';
import { isChinese, splitSentences } from '../meaning/sentences';
import { isExact, isMeaningful } from '../meaning/tokens';

const FULL_STOP = /[.。]$/;
const DANGLING = /(?:\s(?:an?|the|its|their)|[的每])\s*$/;

/** One text that says all that the entries say. A sentence is dropped only when another one says it too. */
export function mergeEntries(entries: readonly string[]): string {
  const parts = entries.flatMap((entry) => (entry.includes('\n') ? [entry] : splitSentences(entry))).map(parse);
  // The longest go first, so that of two equal sentences the shorter stays.
  const kept = new Set(parts);
  for (const part of parts.toSorted((a, b) => b.text.length - a.text.length)) {
    if ([...kept].some((other) => other !== part && saysAll(other, part))) kept.delete(part);
  }
  const sentences = [...kept].map(({ text }) => text);
  const isOneSentenceEach = parts.length === entries.length && !entries.some((entry) => entry.includes('\n'));
  return (isOneSentenceEach && factorOpening(sentences)) || joinSentences(sentences);
}

/** The words and values of the entries that a merged text, perhaps edited, no longer has. */
export function droppedWords(entries: readonly string[], merged: string): string[] {
  const text = parse(merged);
  return [...new Set(entries.flatMap((entry) => missingFrom(text, parse(entry))))];
}

function saysAll(text: Parsed, other: Parsed): boolean {
  if (missingFrom(text, other).length > 0 || !other.tokens.some(isMeaningful)) return false;
  // "From A to B" is not "from B to A", and "never X" is not "X".
  const skeleton = ({ tokens }: Parsed) =>
    tokens.filter((token) => token.kind === 'negation' || (isExact(token) && other.keys.has(token.key)));
  const keys = (parsed: Parsed) => skeleton(parsed).map(({ key }) => key);
  return keys(text).join(' ') === keys(other).join(' ') && countDisplaced(text, other) <= 1;
}

/** How many words come in another order. One may: "write commits in English", "commits are written in English". */
function countDisplaced(text: Parsed, other: Parsed): number {
  const order = text.tokens.filter(isMeaningful).map(({ key }) => key);
  const keys = new Set(other.tokens.filter(isMeaningful).map(({ key }) => key));
  const places = [...keys].map((key) => order.indexOf(key)).filter((place) => place >= 0);
  return places.filter((place, at) => place < (places[at - 1] ?? -1)).length;
}

/** "X uses A." and "X uses B." become "X uses A; B." */
function factorOpening(sentences: readonly string[]): string | undefined {
  const [first = ''] = sentences;
  const opening = sharedOpening(sentences);
  const { tokens } = parse(opening);
  if (sentences.length < 2 || !tokens.some(isMeaningful) || tokens.some(({ kind }) => kind === 'negation')) return;
  const rests = sentences.map((sentence) => sentence.slice(opening.length).trim().replace(FULL_STOP, ''));
  if (rests.includes('')) return undefined;
  const [separator, stop] = isChinese(first) ? ['；', '。'] : ['; ', '.'];
  const merged = opening + rests.join(separator);
  return /[!?！？]$/.test(merged) ? merged : merged + stop;
}

/** Ends between two words, in Chinese too. */
function sharedOpening([first = '', ...others]: readonly string[]): string {
  const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });
  const boundaries = (text: string) => new Set(Array.from(segmenter.segment(text), ({ index }) => index));
  const theirs = others.map(boundaries);
  const shared = [...boundaries(first)].filter((end) => {
    const opening = first.slice(0, end);
    const endsWord = /[\s\P{ASCII}]$/u.test(opening) && !/[/\\]\S*$/.test(opening);
    return (
      endsWord &&
      !DANGLING.test(opening) &&
      others.every((text, at) => text.startsWith(opening) && theirs[at]?.has(end))
    );
  });
  return first.slice(0, shared.at(-1) ?? 0);
}

function joinSentences(sentences: readonly string[]): string {
  const glue = (before: string, after: string) => {
    if (before.includes('\n') || after.includes('\n')) return '\n';
    if (/[。！？]$/.test(before)) return '';
    if (/[.!?]$/.test(before)) return ' ';
    return isChinese(before) ? '。' : '. ';
  };
  return sentences.map((text, at) => (at === 0 ? text : glue(sentences[at - 1] ?? '', text) + text)).join('');
}
