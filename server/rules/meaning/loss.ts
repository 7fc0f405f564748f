import { remembering } from '../remembering';
import { normalizeNewlines, strip } from '../text';
import { foldTypography } from '../typography';
import { headingOf, itemsOf } from './clauses';
import { missingExact } from './exact';
import { missingFrom, parse, shareIn, type Parsed } from './fact';
import type { Question } from './judge';
import { sentenceSpans, type Span } from './sentences';
import { isMeaningful, isNegation, weigh } from './tokens';
import { relateByWords } from './words';

/** A clause or a list item of an old text that words cannot show to be in the new ones. */
export interface LostPart extends Span {
  entry: string;
  /** It is gone for certain: nothing takes its place, or one of its numbers, paths or names is missing. */
  isSure: boolean;
  /** Set if a better judge may still find it, in other words. */
  question?: Question;
}

export interface Rewrite {
  entry: string;
  /** The part that the writer meant to change. */
  quoted?: string;
  /** What takes the entry's place. Empty for a removal. */
  texts: readonly string[];
  /** Other entries that stay, and may say the same. */
  staying?: readonly string[];
}

const sentencesOf = remembering((text: string) =>
  sentenceSpans(text).map((sentence) => parse(`${headingOf(text)} ${sentence.text}`)),
);

/** The one check between any rewrite, merge or removal and the file. */
export function findLostParts({ entry, quoted = '', texts, staying = [] }: Rewrite): LostPart[] {
  const quote = locateQuote(entry, quoted);
  const items = itemsOf(entry);
  const touched = items.filter(({ start, end }) => start < quote.end && end > quote.start);
  const fresh = parse(texts.join('\n'));
  // One correction changes one thing. A quote of a whole list does not mean that all of it should go.
  const dropsFromQuote =
    texts.length > 0 &&
    (touched.length > 1
      ? touched.some(({ text }) => shareIn(fresh, text) === 0)
      : shedsValues(quote.text, entry, texts));
  return items.flatMap((item): LostPart[] => {
    let statement = item.text;
    if (touched.includes(item) && !dropsFromQuote) {
      if (texts.length === 0) return [];
      statement =
        `${entry.slice(item.start, Math.max(item.start, quote.start))} ${entry.slice(quote.end, Math.max(quote.end, item.end))}`.trim();
    }
    const said = parse(statement);
    const isWhole = statement === item.text;
    const isCarried = said.tokens.some(isMeaningful)
      ? texts.some((text) => carries(text, said, isWhole))
      : !isWhole || texts.some((text) => text.includes(statement));
    if (isCarried) return [];
    if (said.tokens.length > 2 && staying.some((text) => relateByWords(text, statement).relation === 'holds'))
      return [];
    const isSure = texts.length === 0 || missingExact(statement, texts).length > 0;
    // One word is no statement, and a model would find it held by its neighbours in the list.
    const weight = weigh(said.tokens.filter(({ kind }) => kind !== 'stop' && kind !== 'break'));
    const question = isSure || weight < 2 ? undefined : ({ statement, texts, kind: 'rewrite' } as const);
    return [{ ...item, entry, isSure, question }];
  });
}

/** Neighbouring parts as one passage, with its closing mark. */
export function joinParts(parts: readonly LostPart[]): string[] {
  const runs: LostPart[] = [];
  for (const part of parts) {
    const last = runs.at(-1);
    const between = last?.entry === part.entry ? part.entry.slice(last.end, part.start) : undefined;
    if (last && between !== undefined && !parse(between).tokens.some(isMeaningful)) last.end = part.end;
    else runs.push({ ...part });
  }
  return runs.map(({ entry, start, end }) => entry.slice(start, end));
}

/** Where Hermes found `old_text`, which may have been typed with other quotation marks or dashes. */
export function locateQuote(entry: string, quoted: string): Span {
  const text = strip(normalizeNewlines(quoted));
  const fold = (raw: string) => raw.replace(/[^\p{L}\p{N}]/gu, (mark) => foldTypography(mark) || ' ');
  const start = text === '' ? -1 : entry.includes(text) ? entry.indexOf(text) : fold(entry).indexOf(fold(text));
  return start < 0
    ? { text: '', start: 0, end: 0 }
    : { text: entry.slice(start, start + text.length), start, end: start + text.length };
}

function carries(text: string, said: Parsed, isWhole: boolean): boolean {
  const says = (sentence: Parsed) =>
    missingFrom(sentence, said).length === 0 && (sentence.tokens.some(isNegation) || !said.tokens.some(isNegation));
  if (!sentencesOf(text).some(says)) return false;
  return !isWhole || said.tokens.every(isMeaningful) || relateByWords(text, said.text).relation !== 'contradicts';
}

/** The quote is said again, but with fewer of its numbers and names than new ones could account for. */
function shedsValues(quote: string, entry: string, texts: readonly string[]): boolean {
  const brought = missingExact(texts.join('\n'), [entry]).length;
  return missingExact(quote, texts).length > brought + 1 && shareIn(texts.join('\n'), quote) > 0.3;
}
