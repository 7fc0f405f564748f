import { amendQuoted } from '../meaning/amend';
import { clausesOf } from '../meaning/clauses';
import { missingExact } from '../meaning/exact';
import { findTokens, hasMeaning, parse, shareIn } from '../meaning/fact';
import type { Judge, Judgement } from '../meaning/judge';
import { findLostParts } from '../meaning/loss';
import { splitSentences } from '../meaning/sentences';
import { isMeaningful, weigh } from '../meaning/tokens';
import { relateByWords } from '../meaning/words';
import { isSameEntry, leaving, type Entry, type Finding } from './finding';

/** Two sentences with this share of words in common were written to one pattern, as for two children or two servers. */
const SAME_PATTERN = 0.6;
const ALIKE = 0.4;
const NEARLY_ALL = 0.8;

interface Verdict extends Judgement {
  of: Entry;
  statement: string;
}

/** The duplicates and contradictions between each of `asked` and the other entries. */
export async function findPairs(judge: Judge, entries: readonly Entry[], asked: readonly Entry[]): Promise<Finding[]> {
  const questions = asked.flatMap((of) => {
    const texts = entries.filter((other) => other !== of).map(({ text }) => text);
    return statementsOf(of).map((statement) => ({ of, statement, texts, kind: 'survey' as const }));
  });
  const answers = await judge.ask(questions);
  const verdicts = questions.flatMap(({ of, statement }, at) =>
    (answers[at] ?? [])
      .filter(({ relation }) => relation !== 'neither')
      .map((answer): Verdict => ({ ...answer, of, statement })),
  );
  const found: Finding[] = [];
  const isTaken = (a: Entry, b: Entry) =>
    found.some(({ entries: pair }) => [a, b].every((entry) => pair.some((each) => isSameEntry(each, entry))));
  const isGoing = (entry: Entry) =>
    found.some(({ kind, entries: [first] }) => kind === 'duplicate' && isSameEntry(first, entry));
  // The shortest first, and of equals the later, so that the entry which stays is the fuller and the older.
  for (const entry of asked.toReversed().sort((a, b) => a.text.length - b.text.length)) {
    for (const other of entries.filter((each) => each !== entry && !isTaken(each, entry))) {
      const about = verdicts.filter(({ of, text }) => of === entry && text === other.text);
      const finding =
        asContradiction(entry, other, about) ??
        (isGoing(entry) || isGoing(other) ? undefined : asDuplicate(entry, other, about));
      if (finding) found.push(finding);
    }
  }
  return found;
}

function statementsOf({ text }: Entry): string[] {
  return splitSentences(text).filter((sentence) => hasMeaning(parse(sentence)));
}

function asDuplicate(entry: Entry, other: Entry, verdicts: readonly Verdict[]): Finding | undefined {
  const isJudged = (statement: string) => verdicts.some((each) => each.statement === statement);
  if (verdicts.length === 0 || !statementsOf(entry).every(isJudged)) return undefined;
  const doubts = verdicts.filter(({ relation }) => relation !== 'holds');
  const isAlike = ({ relation, statement, clause }: Verdict) =>
    relation === 'unsure' && !areDistinct(statement, clause) && shareIn(clause, statement) >= NEARLY_ALL;
  if (!doubts.every(isAlike)) return undefined;
  const lost = findLostParts({ entry: entry.text, texts: [other.text] });
  if (lost.some(({ isSure }) => isSure) && verdicts.some(({ statement, clause }) => areDistinct(statement, clause)))
    return undefined;
  const entries = [entry, { ...other, clause: verdicts[0]?.clause }];
  const isSure = doubts.length === 0 && lost.every(({ question }) => question);
  return { kind: 'duplicate', entries, fixes: [leaving(entry)], isSure };
}

/** A model cannot tell two values for one thing from two things, so that is settled here. */
function asContradiction(entry: Entry, other: Entry, verdicts: readonly Verdict[]): Finding | undefined {
  const clash = verdicts.find(({ relation }) => relation === 'contradicts');
  if (!clash) return undefined;
  const { statement, clause } = clash;
  const isShown = relateByWords(other.text, statement).relation === 'contradicts';
  const [own, theirs] = [closestClause(statement, clause), closestClause(clause, statement)];
  if (!isShown && (areDistinct(statement, clause) || sharedWords(own, theirs) < 1)) return undefined;
  const hasNumber = (text: string) => parse(text).tokens.some(({ key }) => /^\d/.test(key));
  const isSure =
    isShown ||
    (sharedWords(statement, clause) >= 2 && hasNumber(own) && hasNumber(theirs) && !areSiblings(statement, clause));
  const entries = [
    { ...entry, clause: own },
    { ...other, clause: theirs },
  ];
  const fixes = entries.map((each) =>
    leaving(each, clausesOf(each.text).length > 1 ? amendQuoted(each.text, each.clause) : ''),
  );
  return { kind: 'contradiction', entries, fixes, isSure };
}

/** Each names something that the other does not, or they speak of different people, or differ in several places. */
function areDistinct(a: string, b: string): boolean {
  const namesOwn = (one: string, other: string) =>
    missingExact(one, [other]).some(({ kind, key }) => kind === 'name' || /\p{L}{2}/u.test(key));
  const [ofA, ofB] = [a, b].map((text) => clausesOf(text)[0]?.relative);
  const isPatterned = likeness(a, b) >= SAME_PATTERN && eachAddsWords(a, b);
  return (namesOwn(a, b) && namesOwn(b, a)) || ofA !== ofB || isPatterned;
}

/** They are alike but part ways before any number, as notes on two plants or two shifts do. */
function areSiblings(a: string, b: string): boolean {
  const [ofA = '', ofB = ''] = [a, b].map((text) => text.split(/[\d:：一二两三四五六七八九十]/, 1)[0]);
  const isAlike = parse(ofA).tokens[0]?.key === parse(ofB).tokens[0]?.key || likeness(a, b) >= ALIKE;
  return isAlike && eachAddsWords(ofA, ofB);
}

function likeness(a: string, b: string): number {
  return Math.min(shareIn(a, b), shareIn(b, a));
}

function eachAddsWords(a: string, b: string): boolean {
  return shareIn(a, b) < 1 && shareIn(b, a) < 1;
}

/** How many words name the same things in both. Numbers and the parts of a date do not count. */
function sharedWords(a: string, b: string): number {
  const said = parse(a);
  const found = findTokens(parse(b).keys, said);
  const shared = said.tokens.filter(
    (token, at) => found[at] && isMeaningful(token) && token.kind !== 'value' && !/[年月日号]/.test(token.key),
  );
  return weigh(shared);
}

function closestClause(sentence: string, other: string): string {
  const shared = (text: string) => sharedWords(text, other);
  return clausesOf(sentence).toSorted((a, b) => shared(b.text) - shared(a.text))[0]?.text ?? sentence;
}
