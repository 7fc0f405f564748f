import { remembering } from '../remembering';
import { clausesOf, type Clause } from './clauses';
import { findGaps, findTokens, missingFrom, parse, shareIn, type Gap, type Parsed } from './fact';
import { inOrder, type Judge, type Judgement, type Question, type Relation } from './judge';
import { isQuestion } from './sentences';
import { isMeaningful, isNegation, weigh, type Token } from './tokens';
import { DIRECTIONS, HEDGES, VALUE_WORDS } from './vocabulary';

/** With a smaller share of a statement's words, a text is taken to be about something else. */
const RELATED = 0.5;
const RANKS = /^(?:over|than|to)$/;
const MAX_KEYWORDS = 5;
const MAX_KEYWORD_GLYPHS = 6;
/** After these a thing has one value only, so another value is a contradiction. Someone can like any number of things. */
const SINGLE_VALUED =
  /\b(?:lives?|living|located|based|born) (?:in|at)$|\b(?:is|are|called|named)$|(?:住|位|署)[在于]$|[叫是]$/i;
const CLOSED_SET = parse(VALUE_WORDS.join(' ')).keys;

const parsed = remembering(parse);
const isContent = (token: Token) => isMeaningful(token) || token.kind === 'light';

/** Always there. It claims only what the words themselves show, and is otherwise unsure. */
export const wordsJudge: Judge = { ask: (questions) => Promise.resolve(questions.map(askWords)) };

export function askWords({ statement, texts, kind }: Question): Judgement[] {
  return inOrder(texts.map((text) => relateByWords(text, statement, kind)).filter(({ closeness }) => closeness > 0));
}

export function relateByWords(text: string, statement: string, kind?: Question['kind']): Judgement {
  const [note, fact] = [parsed(text), parsed(statement)];
  const closeness = shareIn(note, fact);
  if (closeness > 0 && text === statement) return { text, closeness, relation: 'holds', clause: text };
  if (closeness === 0) return { text, closeness, relation: 'neither', clause: text };
  const closest = (said: Clause) =>
    inOrder(
      clausesOf(text).map((clause) => ({
        clause: clause.sentence.text,
        closeness: shareIn(clause, said),
        relation: compare(clause, said, note, kind),
      })),
    )[0] ?? { clause: text, closeness, relation: 'neither' as const };
  const parts = clausesOf(statement).map(closest);
  const has = (relation: Relation) => parts.find((part) => part.relation === relation);
  const { clause } = has('contradicts') ?? inOrder(parts)[0] ?? { clause: text };
  let relation: Relation = has('contradicts') ? 'contradicts' : 'holds';
  // Where one part is not about the same thing, neither is the part that seemed to clash.
  if (has('neither') || has('unsure')) {
    relation = closeness < RELATED || parts.every((part) => part.relation === 'neither') ? 'neither' : 'unsure';
  }
  const isOpen = relation !== 'holds' && (relation !== 'contradicts' || isQuestion(statement));
  if (kind === 'query' && isOpen && isLookUp(fact) && hasEveryWord(text, fact)) {
    relation = isSwapped(note, fact) || deniesOutright(note, fact) ? 'unsure' : 'holds';
  }
  return { text, closeness, relation: parts.length === 0 ? 'neither' : relation, clause };
}

/** "Her son is allergic" says nothing of the user. */
export function isOfSomeoneElse(clause: Clause, said: Clause): boolean {
  if (said.isOfUser) return clause.relative !== undefined && !said.text.toLowerCase().includes(clause.relative);
  return clause.isOfUser && said.relative !== undefined && !clause.sentence.text.toLowerCase().includes(said.relative);
}

function compare(clause: Clause, said: Clause, note: Parsed, kind: Question['kind']): Relation {
  const own = findTokens(clause.keys, said);
  const words = said.tokens.flatMap((token, at) => (isMeaningful(token) ? at : []));
  const firstOwn =
    words.find((at) => own[at]) ?? said.tokens.findIndex((token, at) => own[at] && token.kind === 'light');
  if (firstOwn < 0 || isOfSomeoneElse(clause, said)) return 'neither';
  const subject = ownSubjectOf(clause, said);
  const inLeads = clause.leads.map((lead) => findTokens(lead.keys, said));
  // A clause always has its heading. It borrows a subject, never a value, and not when it names its own.
  const borrows = (at: number) => at < firstOwn && subject.length === 0 && inLeads.some((lead) => lead[at]);
  const found = own.map((has, at) => has || inLeads[0]?.[at] || borrows(at));
  const gaps = findGaps(said.tokens, found);
  const [gap] = gaps;
  if (gap) {
    const isClash =
      gaps.length === 1 && isDenied(clause, said) === isDenied(said, clause) && clashes(clause, said, gap);
    if (isClash && isSameSetting(clause, said) && subject.every((token) => shapeOf(token) === 'member'))
      return 'contradicts';
    return gap.start === words[0] && gaps.length === 1 && namesAnother(clause, said, gap, note) ? 'neither' : 'unsure';
  }
  const lacksVerb = said.tokens.some(({ kind }, at) => kind === 'light' && !found[at]);
  // "Dara does the school run" may or may not be about the user.
  const lacksQualifier = said.tokens.some(({ kind }, at) => kind === 'light' && !found[at] && at < firstOwn);
  const needsSameSubject = said.isOfUser ? !clause.isOfUser : kind !== 'query' || lacksQualifier;
  const isNamed = needsSameSubject && subject.length > 0;
  if ((lacksVerb && weigh(said.tokens.filter(isMeaningful)) < 2) || isNamed || !isSameSetting(clause, said))
    return 'unsure';
  if (isReversed(clause, said)) return 'contradicts';
  if (isSwapped(clause, said)) return said.tokens.some(({ text }) => DIRECTIONS.has(text)) ? 'contradicts' : 'unsure';
  if (clause.keys.has('off') && !said.keys.has('off')) return said.keys.has('on') ? 'contradicts' : 'unsure';
  if (isDenied(clause, said) !== isDenied(said, clause)) return isNarrower(clause, said) ? 'unsure' : 'contradicts';
  // "Never restart it at night" does not forbid restarting it.
  return isDenied(clause, said) && isNarrower(clause, said) ? 'unsure' : 'holds';
}

/** The clause's words before the first that the statement has too. */
function ownSubjectOf(clause: Clause, said: Clause): Token[] {
  const shared = findTokens(said.keys, clause);
  const first = clause.tokens.findIndex((token, at) => shared[at] && isContent(token));
  const inHeading = findTokens(clause.leads[0]?.keys ?? new Set(), clause);
  return clause.tokens.filter((token, at) => at < first && isMeaningful(token) && !inHeading[at]);
}

/** Both speak of the same person, and both of what is so or both of what might be. */
function isSameSetting(clause: Clause, said: Clause): boolean {
  const { relative, sentence } = clause;
  const [, name] = relative ? (new RegExp(`${relative}s? (\\p{L}+)`, 'iu').exec(sentence.text) ?? []) : [];
  const isNamed = name !== undefined && /^\p{Lu}/u.test(name) && said.text.includes(name);
  const isSamePerson = !relative || isNamed || said.sentence.text.toLowerCase().includes(relative);
  return isSamePerson && !/[?？]$/.test(sentence.text) && (!HEDGES.test(clause.text) || HEDGES.test(said.text));
}

/** Whether a negation comes before the last word that the two share: in "tabs and not spaces", tabs are not denied. */
function isDenied(text: Clause, other: Parsed): boolean {
  const shared = findTokens(other.keys, text);
  const last = text.tokens.findLastIndex((token, at) => shared[at] && isContent(token));
  const ending = text.tokens.findLast(({ kind }) => kind !== 'break');
  if (text.tokens.slice(0, last).some(isNegation) || ending?.kind === 'negation') return true;
  // A bare member of a list shares the verb of the first: "dislikes olives, capers".
  const isBare = text.tokens.every(
    ({ kind, key }) => kind !== 'light' && (kind !== 'stop' || /^(and|or|和)$/.test(key)),
  );
  return (
    isBare &&
    weigh(text.tokens.filter(isMeaningful)) <= 3 &&
    /^\p{Ll}|\p{Script=Han}/u.test(text.text) &&
    text.leads[1]?.tokens.some(isNegation) === true &&
    !/[;；，]/.test(text.sentence.text)
  );
}

function isNarrower(clause: Clause, said: Clause): boolean {
  const shared = findTokens(said.keys, clause);
  const last = clause.tokens.findLastIndex((token, at) => shared[at] && isMeaningful(token));
  const next = clause.tokens[last + 1];
  return findGaps(clause.tokens, shared).some(({ start }) => start > last) && !/^(and|or|和)$/.test(next?.key ?? '');
}

/** Whether the clause has another value where the statement has its one unmatched value. */
function clashes(clause: Clause, said: Clause, { start, end }: Gap): boolean {
  const missing = said.tokens.slice(start, end);
  if (missing.length === 1 && missing[0]?.key === 'off') return clause.keys.has('on');
  const rival = rivalOf(clause, said, { start, end });
  const before = said.tokens.slice(0, start);
  // What comes before any verb names the thing: "VM 101" is not a value that "VM 102" disputes.
  const isIdentifier = before.every(isMeaningful) && before.length < 3 && end < said.tokens.findLastIndex(isMeaningful);
  if (rival.length === 0 || before.every(({ kind }) => kind === 'stop') || isIdentifier) return false;
  const shapes = (tokens: Token[]) => tokens.map(shapeOf).join();
  if (missing.every(shapeOf) && shapes(missing) === shapes(rival)) return true;
  const lead = before
    .map(({ text, kind }) => (kind === 'glyph' || /\P{ASCII}/u.test(text) ? text : ` ${text}`))
    .join('');
  return SINGLE_VALUED.test(lead) && [...missing, ...rival].every(({ kind }) => kind !== 'word') && !/是$/.test(lead);
}

/** The clause's own unmatched words that stand in the gap's place. */
function rivalOf(clause: Clause, said: Clause, { start, end }: Gap): Token[] {
  const [left, right] = [said.tokens[start - 1], said.tokens[end]];
  const isSame = (a?: Token, b?: Token) => a !== undefined && a.kind !== 'break' && a.key === b?.key;
  const gaps = findGaps(clause.tokens, findTokens(said.keys, clause));
  const rival =
    gaps.find((gap) => isSame(left, clause.tokens[gap.start - 1]) || isSame(right, clause.tokens[gap.end])) ??
    (gaps.length === 1 ? gaps[0] : undefined);
  return rival ? clause.tokens.slice(rival.start, rival.end) : [];
}

/** The statement is the clause but for its subject. */
function namesAnother(clause: Clause, said: Clause, gap: Gap, note: Parsed): boolean {
  const isName = said.tokens.slice(gap.start, gap.end).every(({ text }) => /^\p{Lu}/u.test(text));
  return isName && !note.keys.has(said.tokens[gap.start]?.key ?? '') && rivalOf(clause, said, gap).length > 0;
}

/** Two values can dispute each other only if they are of one kind. */
function shapeOf({ kind, key }: Token): string | undefined {
  if (kind === 'name') return CLOSED_SET.has(key) || key.startsWith('周') ? 'member' : undefined;
  if (kind !== 'value') return undefined;
  return /^[\d.:]+$/.test(key) ? 'number' : key.includes('/') ? 'path' : 'identifier';
}

/** Whether the two rank the same things the other way round, by whatever word: "tea over coffee", "coffee to tea". */
function isReversed(text: Parsed, said: Parsed): boolean {
  const rankings = ({ tokens }: Parsed) =>
    tokens.flatMap((token, at) => {
      const [before, after] = [tokens.slice(0, at).findLast(isMeaningful), tokens.slice(at + 1).find(isMeaningful)];
      return RANKS.test(token.text) && before && after ? [[before.key, after.key]] : [];
    });
  return rankings(said).some(([a, b]) => rankings(text).some(([x, y]) => a !== b && a === y && b === x));
}

/** Whether two words have changed sides around a third: "tea over coffee", "from A to B". */
function isSwapped(text: Parsed, said: Parsed): boolean {
  const placeOf = ({ key }: Token) => {
    const place = text.tokens.findIndex((token) => token.key === key);
    return place === text.tokens.findLastIndex((token) => token.key === key) ? place : -1;
  };
  const placed = said.tokens.map((token) => ({ token, place: placeOf(token) })).filter(({ place }) => place >= 0);
  return placed.some(({ token, place }, at) => {
    if (token.kind === 'break' || /^(and|or|is|are|s|和|与|是|的)$/.test(token.key)) return false;
    const crossed = (side: typeof placed, sign: number) =>
      side.some((other) => isMeaningful(other.token) && (other.place - place) * sign > 0);
    return crossed(placed.slice(0, at), 1) && crossed(placed.slice(at + 1), -1);
  });
}

/** Bare keywords and questions claim nothing. They ask whether an entry is about these things. */
function isLookUp({ text, tokens }: Parsed): boolean {
  const isShort = (run: string) => (run.match(/\p{Script=Han}/gu)?.length ?? 0) <= MAX_KEYWORD_GLYPHS;
  const runs = text.split(/\s+/);
  const isBare =
    tokens.every((token) => isMeaningful(token) || token.key === '的') && !tokens.some(({ key }) => key === 'off');
  return isQuestion(text) || (isBare && runs.length <= MAX_KEYWORDS && runs.every(isShort));
}

/** In one sentence, read with the text's opening, which says what it is about. Words further apart meet by chance. */
function hasEveryWord(text: string, fact: Parsed): boolean {
  const clauses = clausesOf(text);
  const isIn = ({ sentence }: Clause) =>
    missingFrom(parsed(`${clauses[0]?.text}\n${sentence.text}`), fact).length === 0;
  return fact.tokens.some(isMeaningful) && clauses.some(isIn);
}

/** "吃辣" is a keyword, and also the very thing that "不吃辣" denies. */
function deniesOutright({ tokens }: Parsed, fact: Parsed): boolean {
  const [first] = fact.tokens;
  return (
    !isQuestion(fact.text) && tokens.some(({ kind }, at) => kind === 'negation' && tokens[at + 1]?.key === first?.key)
  );
}
