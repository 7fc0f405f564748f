import { remembering } from '../../remembering';
import { unifyChinese } from './chinese-forms';

const ASCII = /^[\0-\x7f]*$/;
/** Accents, variation selectors and characters of no width. Kana voicing marks stay: they change the word. */
const IGNORED = /[\u0300-\u036f]|[\ufe00-\ufe0f]|[\u00ad\u200b-\u200d\u2060\ufeff]/g;
/** Letters that Unicode does not take apart into a base and an accent. */
const PLAIN_FORMS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
  '’': "'",
  '‘': "'",
};
const HAS_PLAIN_FORM = new RegExp(`[${Object.keys(PLAIN_FORMS).join('')}]`, 'g');
/** A character with whatever combines with it, or one that folding may change in length. */
const CLUSTER = /[^](?:\p{M}|[\u1160-\u11ff\uff9e\uff9f\u00ad\u2060\ufeff]|[\u200b-\u200d])+|[^\0-\x7f\u4e00-\u9fff]/gu;

/** Text as search compares it: without case, accents, full-width forms or Traditional characters. */
export function fold(text: string): string {
  if (ASCII.test(text)) return text.toLowerCase();
  return unifyChinese(text.normalize('NFKD'))
    .toLowerCase()
    .replace(IGNORED, '')
    .replace(HAS_PLAIN_FORM, (letter) => PLAIN_FORMS[letter] ?? letter)
    .normalize('NFC');
}

/** A Chinese text has the same few commas and stops again and again. */
const foldUnit = remembering(fold);

export interface Range {
  start: number;
  end: number;
}

/** Folds a text, and maps a range of the result back to the text as it was. */
export function foldTraceably(text: string): { folded: string; trace: (range: Range) => Range } {
  const resized: { from: Range; to: Range }[] = [];
  let shift = 0;
  const plainText = text
    .replace(CLUSTER, (cluster, offset: number) => {
      const plain = cluster.length === 1 ? foldUnit(cluster) : fold(cluster);
      if (plain.length === cluster.length) return plain;
      const start = offset + shift;
      resized.push({ from: { start: offset, end: offset + cluster.length }, to: { start, end: start + plain.length } });
      shift += plain.length - cluster.length;
      return plain;
    })
    .toLowerCase();
  const folded = unifyChinese(plainText);

  /** The range of the original that gave one unit of the folded text. */
  function originOf(offset: number): Range {
    const change = resized.findLast(({ to }) => to.start <= offset);
    if (change && offset < change.to.end) return change.from;
    const start = change ? offset + change.from.end - change.to.end : offset;
    return { start, end: start + 1 };
  }
  return { folded, trace: ({ start, end }) => ({ start: originOf(start).start, end: originOf(end - 1).end }) };
}
