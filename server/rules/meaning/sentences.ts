import { CJK_RANGES, countChars, truncate } from '../text';
import { holds, mayHold, parse, type Parsed } from './fact';

const SENTENCE_END =
  /(?<=[。！？])(?![。！？”」）])|(?<=[^\d\s][.!?]|\d\d\.|\S\d\.|\p{L} \d\.)(?<!\b(?:e\.g|i\.e|Dr|Mrs?|Ms|vs)\.)\s+|\n/u;
const UNSPACED = new RegExp(`[${CJK_RANGES}]`, 'gu');
const PASSAGE_CHARS = 400;

export function splitSentences(text: string): string[] {
  return text
    .split(SENTENCE_END)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}

/** Whether a text is mainly in Chinese, however many Latin names it has. */
export function isChinese(text: string): boolean {
  return (text.match(UNSPACED)?.length ?? 0) > (text.match(/[a-z]{2,}/gi)?.length ?? 0);
}

/** The shortest run of sentences that holds a fact. Words scattered over a long text do not make one. */
export function findPassage(text: string, fact: Parsed): string | undefined {
  if (!mayHold(parse(text).keys, fact)) return undefined;
  const sentences = splitSentences(text);
  const maxChars = Math.max(PASSAGE_CHARS, countChars(fact.text) * 2);
  for (let size = 1; size <= Math.min(sentences.length, splitSentences(fact.text).length + 3); size++) {
    for (let start = 0; start + size <= sentences.length; start++) {
      const passage = sentences.slice(start, start + size).join(' ');
      if (size > 1 && countChars(passage) > maxChars) continue;
      if (holds(parse(passage), fact)) return truncate(passage, maxChars);
    }
  }
  return undefined;
}

/** A message's own words: without code, quotations of others, or Markdown's marks. */
export function ownWords(message: string): string {
  return message
    .replace(/```[^]*?(?:```|$)/g, '\n')
    .replace(/^[ \t]*>.*$/gm, '')
    .replace(/\*\*|^#{1,6} |(?<!\S)_(?=\p{L})|(?<=[.!。])_(?!\S)/gmu, '')
    .replaceAll('’', "'");
}

/** Blanks what stands in quotation marks and keeps every offset. */
export function maskQuotations(text: string): string {
  return text.replace(/"[^"\n]{0,300}"|“[^”\n]{0,300}”|「[^」\n]{0,300}」|`[^`\n]{0,300}`/g, (quoted) =>
    '_'.repeat(quoted.length),
  );
}

/** One case-insensitive pattern that matches any of the alternatives. */
export function anyOf(...alternatives: string[]): RegExp {
  return new RegExp(alternatives.join('|'), 'iu');
}
