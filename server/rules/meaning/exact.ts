import { clausesOf, headingOf, namesOfOthers, type Clause } from './clauses';
import { parse, type Parsed } from './fact';
import type { Judgement, Question } from './judge';
import { isChinese } from './sentences';
import { isExact, type Token } from './tokens';
import { isOfSomeoneElse, relateByWords } from './words';

// What is checked exactly, whatever a model says.

/** The numbers, paths, names and dates of a statement that none of the texts has. */
export function missingExact(statement: string, texts: readonly string[]): Token[] {
  const all = parse(texts.join('\n'));
  return parse(statement).tokens.filter((token) => isExact(token) && !has(all, token));
}

/** Holds in any language: a name may be translated, and a number in words may be "two weeks" for 14 days. */
export function lacksValue(statement: string, texts: readonly string[]): boolean {
  return missingExact(statement, texts).some((token) => token.kind === 'value' && /[\d/.]/.test(token.text));
}

/** A model's answer, unless the text speaks of someone else or lacks one of the statement's values. */
export function checkExactly(judgement: Judgement, { statement, texts }: Question): Judgement {
  const { text, clause, relation } = judgement;
  const [said] = clausesOf(statement);
  if (relation === 'neither' || !said) return judgement;
  const sentence = clausesOf(text).filter((part) => part.sentence.text.includes(clause) || clause.includes(part.text));
  const closest = relateByWords(clause, statement);
  const subjects = sentence.filter((part) => !isOfAnother(part, said, text, texts));
  const isBestOfAnother = sentence.some(
    (part) =>
      !subjects.includes(part) && relateByWords(part.text, statement).closeness >= Math.max(closest.closeness, 0.5),
  );
  if (sentence.length > 0 && (subjects.length === 0 || (isBestOfAnother && relation !== 'contradicts')))
    return { ...judgement, relation: 'neither' };
  return relation === 'holds' && lacksValue(statement, [text]) ? { ...judgement, relation: 'unsure' } : judgement;
}

function isOfAnother(clause: Clause, said: Clause, text: string, texts: readonly string[]): boolean {
  if (isOfSomeoneElse(clause, said)) return true;
  if (said.isOfUser) return namesOfOthers(texts).some((name) => clause.text.startsWith(name));
  const [subject] = said.tokens;
  // Chinese has no capitals. Its subject is someone else's if it opens a clause of another text, and this one lacks it.
  const opening = /^\p{Script=Han}{2}/u.exec(said.text)?.[0];
  if (opening && subject?.kind === 'glyph' && isChinese(text) && !text.includes(opening))
    return texts.some((other) => clausesOf(other).some((part) => part.text.startsWith(opening)));
  if (!subject || !/^\p{Lu}\p{Ll}/u.test(subject.text)) return false;
  // Any first word has a capital. It is a name if some text has it in mid-sentence.
  const isName = texts.some((other) =>
    parse(other).tokens.some(({ kind, text }) => kind === 'name' && text === subject.text),
  );
  const [first] = clausesOf(text);
  const setting = [headingOf(text), clause.sentence.text, first?.relative ? '' : first?.text].join('\n');
  return isName && !parse(setting).keys.has(subject.key);
}

function has({ keys, text }: Parsed, { key }: Token): boolean {
  return keys.has(key) || (/^\d+$/.test(key) && new RegExp(`(?<![\\d.:])${key}(?![.:]?\\d)`).test(text));
}
