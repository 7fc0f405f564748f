import { CJK_RANGES } from '../text';

const SENTENCE_END =
  /(?<=[。！？])(?![。！？”」）])|(?<=[^\d\s][.!?]|\d\d\.|\S\d\.|\p{L} \d\.)(?<!\b(?:e\.g|i\.e|Dr|Mrs?|Ms|Prof|vs|\p{Lu}(?=(?:\.\s+\p{Lu}){1,3}\p{Ll}))\.)\s+|\n/gu;
const UNSPACED = new RegExp(`[${CJK_RANGES}]`, 'gu');

/** A part of a text, with its place in it. */
export interface Span {
  text: string;
  start: number;
  end: number;
}

export function sentenceSpans(text: string): Span[] {
  return spansBetween({ text, start: 0, end: text.length }, text.matchAll(SENTENCE_END));
}

export function splitSentences(text: string): string[] {
  return sentenceSpans(text).map((span) => span.text);
}

/** The parts of a span that lie between the separators found in it, without the spaces around them. */
export function spansBetween(whole: Span, separators: Iterable<RegExpExecArray>): Span[] {
  let from = 0;
  return [...separators, { index: whole.text.length, 0: '' }].flatMap(({ index, 0: separator }) => {
    const part = whole.text.slice(from, index);
    const [text, start] = [part.trim(), whole.start + index - part.trimStart().length];
    from = index + separator.length;
    return text === '' ? [] : { text, start, end: start + text.length };
  });
}

export function isQuestion(text: string): boolean {
  return /[?？吗呢]\P{L}{0,3}$|^(?:what|when|where|which|who|why|how|(?:do|does|did|is|are|am) (?:i|you|my|we|our|the))\b|什么|哪[里儿个]|多少|是不是|有没有/iu.test(
    text,
  );
}

/** Whether a text is mainly in Chinese, however many Latin names it has. */
export function isChinese(text: string): boolean {
  return (text.match(UNSPACED)?.length ?? 0) > (text.match(/[a-z]{2,}/gi)?.length ?? 0);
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
