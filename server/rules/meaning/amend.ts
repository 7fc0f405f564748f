import { clausesOf, headingOf, itemsOf } from './clauses';
import { hasMeaning, parse, shareIn } from './fact';
import { locateQuote } from './loss';
import { isChinese, type Span } from './sentences';

const CLOSING = /[.!?。！？;；,，]$/;
const JOINER = /^(?:[,;，；、]?\s*(?:(?:and|or|but)\s+|和|以及)?)/;

/**
 * The entry with only its quoted part changed. Models send `replace` as if it swapped `old_text` alone, and put in
 * `content` anything from that part's new words to most of the entry. Without new words, the part is cut out.
 */
export function amendQuoted(entry: string, quoted: string, content = ''): string {
  const quote = locateQuote(entry, quoted);
  const touched = itemsOf(entry).filter(({ start, end }) => start < quote.end && end > quote.start);
  const [first, last] = [touched[0], touched.at(-1)];
  if (!first || !last) return content;
  const [start, end] = [Math.min(first.start, quote.start), Math.max(last.end, quote.end)];
  const heading = start > 0 && content.startsWith(headingOf(entry)) ? headingOf(entry) : '';
  const text = entry.slice(start, end);
  const said = newWords(content.slice(heading.length), text, entry.slice(0, start) + entry.slice(end));
  if (said === '') return cutOut(entry, quote, { text, start, end });

  // The new words may repeat what stands around the quote, or say that clause anew.
  const fresh = said.replace(CLOSING, '').replace(/[:：]$/, '');
  const [left, right] = [entry.slice(start, quote.start), entry.slice(quote.end, end).replace(CLOSING, '')];
  const repeats = (side: string) => shareIn(fresh, side) > 0;
  const [words, quotedWords] = [parse(fresh).tokens, parse(quote.text).tokens];
  const opensAlike = words[0]?.key === quotedWords[0]?.key;
  const isSentence = CLOSING.test(content.trim()) && /^\p{Lu}/u.test(fresh) && words.length > quotedWords.length + 1;
  const repeated = overlap(left, fresh);
  let from = quote.start - repeated;
  if (repeated === 0 && !opensAlike && (repeats(left) || isSentence)) from = start;
  const trailing = overlap(fresh, right);
  let to = quote.end + trailing;
  if (trailing === 0 && repeats(right)) to = quote.end + right.length;
  const old = entry.slice(from, to);
  const mark = CLOSING.exec(old)?.[0] ?? '';
  return entry.slice(0, from) + inCaseOf(old, fresh, entry) + mark + entry.slice(to);
}

/** The entry with a fact in place of the clause, within `sentence`, that says otherwise. */
export function correctEntry(entry: string, sentence: string, fact: string): string {
  const [clause] = clausesOf(sentence).toSorted((a, b) => shareIn(b, fact) - shareIn(a, fact));
  return clause && clause.text !== entry ? amendQuoted(entry, clause.text, fact) : fact;
}

/** The clauses of the content that do not just say again what the rest of the entry says. */
function newWords(content: string, touched: string, rest: string): string {
  const [own, others] = [parse(touched), parse(rest)];
  const clauses = itemsOf(content);
  if (clauses.length === 0) return content.trim();
  const kept = clauses.filter(({ text }) => shareIn(others, text) < 0.5 || shareIn(others, text) <= shareIn(own, text));
  const comma = isChinese(content) ? '，' : ', ';
  const joiner = (previous: Span | undefined, clause: Span) => {
    if (!previous) return '';
    if (clauses.indexOf(clause) === clauses.indexOf(previous) + 1) return content.slice(previous.end, clause.start);
    return CLOSING.test(previous.text) ? ' ' : comma;
  };
  return kept.map((clause, at) => joiner(kept[at - 1], clause) + clause.text).join('');
}

/** The length of the longest end of `before` that `after` starts with, in whole words. */
function overlap(before: string, after: string): number {
  const isInWord = (text: string, at: number) => /^[a-z\d]{2}$/i.test(text.slice(Math.max(0, at - 1), at + 1));
  for (let size = Math.min(before.length, after.length); size > 0; size--) {
    const shared = after.slice(0, size);
    const isWhole = !isInWord(after, size) && !isInWord(before, before.length - size);
    if (isWhole && shared.trim() !== '' && before.toLowerCase().endsWith(shared.toLowerCase())) return size;
  }
  return 0;
}

/** A sentence that moves into the middle of another loses its capital, unless it starts with a name. */
function inCaseOf(old: string, fresh: string, entry: string): string {
  const [word = ''] = /^\p{Lu}\p{Ll}+/u.exec(fresh) ?? [];
  const isCommon = word !== '' && (entry.includes(word.toLowerCase()) || !hasMeaning(parse(word)));
  return /^\p{Ll}/u.test(old) && isCommon ? word.toLowerCase() + fresh.slice(word.length) : fresh;
}

/** Takes out a list's member, or else the clauses that the quote touches, with one of the marks beside them. */
function cutOut(entry: string, quote: Span, touched: Span): string {
  const isFirstOfList =
    quote.end === touched.end &&
    quote.start > touched.start &&
    parse(itemsOf(entry).find(({ start }) => start > quote.end)?.text ?? 'a b c d').tokens.length <=
      parse(quote.text).tokens.length + 1 &&
    !CLOSING.test(quote.text) &&
    /^(?:、|和|,? (?:and|or) |, \S+(?:,| and | or ))/.test(entry.slice(quote.end));
  const { start, end } = isFirstOfList ? quote : touched;
  const [before, after] = [entry.slice(0, start), entry.slice(end)];
  const mark = CLOSING.exec(entry.slice(start, end))?.[0] ?? '';
  const opensSentence = clausesOf(entry).some(({ sentence }) => sentence.start === start);
  const joiner = JOINER.exec(after)?.[0] ?? '';
  if (opensSentence) {
    const rest = after.slice(mark === '' ? joiner.length : 0).trimStart();
    const capitalised = rest.replace(/^\p{Ll}(?=\p{Ll}* )/u, (letter) => letter.toUpperCase());
    return (before + (/^\p{Lu}/u.test(touched.text) ? capitalised : rest)).trim();
  }
  if (isFirstOfList) return before + after.slice(joiner.length);
  return before.trimEnd().replace(/(?:[,;，；、]?\s(?:and|or|but)|[,;，；、]|和|以及)$/, '') + mark + after;
}
