import { remembering } from '../remembering';
import { hasMeaning, parse, type Parsed } from './fact';
import { sentenceSpans, spansBetween, type Span } from './sentences';
import { isMeaningful, isNegation } from './tokens';
import { RELATIVES } from './vocabulary';

const CLAUSE_END = /[;；，、]|,(?=\s)|\sand\s(?=I\b|\p{Lu}\p{L}+ \p{Ll}+s\b|(?:\S+ ){1,3}(?:is|are)\b)/gu;
const ITEM_END = new RegExp(`${CLAUSE_END.source}|\\s(?:and|or|but)\\s|以及|和`, 'gu');
const HEADING = /^[^\n.。,，;；]{1,60}?(?::(?=\s)|：)/;
const RELATIVE_FIRST = new RegExp(
  `^(?:(?:(?:the )?user['’]s|\\p{L}+['’]s|my|our|his|her|their|has an?) )?(?:\\p{L}+ )??(${RELATIVES.english})s?\\b|^.{0,4}?(${RELATIVES.chinese})`,
  'iu',
);
const NAMED_RELATIVE = new RegExp(`\\b(?:${RELATIVES.english}),? (?:named |called )?(\\p{L}+)`, 'giu');
const USER_FIRST = new RegExp(`^(?:i|(?:the )?user(?!['’]s))\\b|^(?:我|用户)(?![的们家]|${RELATIVES.chinese})`, 'i');

export interface Clause extends Span, Parsed {
  sentence: Span;
  /** What the clause may take its subject from: the text's heading, and the first clause of its sentence. */
  leads: Parsed[];
  /** Set while the sentence speaks of someone near the user, to the word that says who: "son", 妻子. */
  relative?: string;
  /** The sentence says outright that it speaks of the user. */
  isOfUser: boolean;
}

/** A text as the statements that it makes. */
export const clausesOf = remembering((text: string): Clause[] => {
  const heading = parse(headingOf(text));
  return sentenceSpans(text).flatMap((sentence) => {
    let subject: Pick<Clause, 'relative' | 'isOfUser'> = { isOfUser: false };
    const parts = splitAt(sentence, CLAUSE_END).map((span) => ({ ...span, ...parse(span.text) }));
    return parts.filter(hasMeaning).map((part, at, [first = part]) => {
      const [, english, chinese] = RELATIVE_FIRST.exec(part.text) ?? [];
      const relative = (english ?? chinese)?.toLowerCase();
      if (USER_FIRST.test(part.text)) subject = { isOfUser: true };
      else if (relative) subject = { relative, isOfUser: false };
      return { ...part, ...subject, sentence, leads: at === 0 ? [heading] : [heading, first] };
    });
  });
});

/** Finer than clauses: each member of a list stands alone. */
export function itemsOf(text: string): Span[] {
  return sentenceSpans(text).flatMap((sentence) => {
    const items = splitAt(sentence, ITEM_END).filter((item) =>
      parse(item.text).tokens.some((token) => isMeaningful(token) || isNegation(token)),
    );
    return items.length === 0 && /\p{L}/u.test(sentence.text) ? [sentence] : items;
  });
}

/** The names that texts give to people near the user: "husband Dara". */
export function namesOfOthers(texts: readonly string[]): string[] {
  return texts
    .flatMap((text) => Array.from(text.matchAll(NAMED_RELATIVE), ([, name = '']) => name))
    .filter((name) => /^\p{Lu}/u.test(name));
}

/** A label such as "Backups:", which all of the text is about. */
export function headingOf(text: string): string {
  return HEADING.exec(text)?.[0] ?? '';
}

/** What stands in brackets or backticks stays in one piece. */
function splitAt(span: Span, separator: RegExp): Span[] {
  const masked = span.text.replace(/[(（][^()（）]{0,200}[)）]|`[^`]{0,200}`/g, (inner) => '_'.repeat(inner.length));
  return spansBetween(span, masked.matchAll(separator));
}
