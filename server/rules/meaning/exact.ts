import { clausesOf, headingOf, namesOfOthers, type Clause } from './clauses';
import { findTokens, parse, type Parsed } from './fact';
import type { Judgement, Question } from './judge';
import { isChinese } from './sentences';
import { isExact, isMeaningful, type Token } from './tokens';
import { isOfSomeoneElse } from './words';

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
  const parts = clausesOf(text).filter((part) => part.sentence.text.includes(clause) || clause.includes(part.text));
  const own = parts.filter((part) => !isOfAnother(part, said, text, texts));
  const foundIn = (clauses: Clause[]) => findTokens(parse(clauses.map((part) => part.text).join('\n')).keys, said);
  const [inOwn, inAny] = [foundIn(own), foundIn(parts)];
  const isBorrowed = said.tokens.some((token, at) => isMeaningful(token) && inAny[at] && !inOwn[at]);
  if (parts.length > 0 && (own.length === 0 || (isBorrowed && relation !== 'contradicts')))
    return { ...judgement, relation: 'neither' };
  const isSwitchedOff =
    parse(clause).keys.has('off') && !said.keys.has('off') && /\b(?:on|enabled)\W*$/i.test(said.text);
  const isDoubtful = isSwitchedOff || lacksValue(statement, [text]);
  return relation === 'holds' && isDoubtful ? { ...judgement, relation: 'unsure' } : judgement;
}

function isOfAnother(clause: Clause, said: Clause, text: string, texts: readonly string[]): boolean {
  if (isOfSomeoneElse(clause, said)) return true;
  if (said.isOfUser) return namesOfOthers(texts).some((name) => clause.text.startsWith(name));
  const [subject] = said.tokens;
  const [opening] = clausesOf(text);
  const setting = [headingOf(text), clause.sentence.text, opening?.relative ? '' : opening?.text].join('\n');
  // Chinese has no capitals. Its first word is a subject of its own if memory has it elsewhere.
  const [word] = /^\p{Script=Han}{2}/u.exec(said.text) ?? [];
  if (word && subject?.kind === 'glyph')
    return isChinese(text) && !setting.includes(word) && texts.some((other) => other.includes(word));
  if (!subject || !/^\p{Lu}\p{Ll}/u.test(subject.text)) return false;
  // Any first word has a capital. It is a name if some text has it in mid-sentence.
  const isName = texts.some((other) =>
    parse(other).tokens.some(({ kind, text }) => kind === 'name' && text === subject.text),
  );
  return isName && !parse(setting).keys.has(subject.key);
}

function has({ keys, text }: Parsed, { key }: Token): boolean {
  return keys.has(key) || (/^\d+$/.test(key) && new RegExp(`(?<![\\d.:])${key}(?![.:]?\\d)`).test(text));
}
