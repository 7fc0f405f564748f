import { matchFact, parse, shareIn, type Parsed } from '../meaning/fact';
import { isExact, isMeaningful } from '../meaning/tokens';
import { countUsed } from '../memory/entries';
import type { Release } from '../release';
import { blockingRules } from '../memory/scan';
import { countChars } from '../text';
import { mergeEntries } from './merge-text';
import { isProcedure } from './skills';

export interface MergeProposal {
  /** `conflict` is two entries that differ in a value. The text keeps both, for the owner to choose. */
  reason: 'duplicate' | 'subject' | 'conflict';
  entries: string[];
  text: string;
  saved: number;
}

const NEARLY_ALL = 0.8;
const MAX_GROUP = 8;
/** Every pair is compared, and a store at Hermes's limit has some tens of entries. */
const MAX_COMPARED = 400;
const NAMED_SUBJECT =
  /\b(?:project|repo|repository|service|app|client)\s+["“]?([\w-]{3,})|([\w-]{3,})\s*(?:项目|\s(?:project|repo)\b)/i;

interface Note extends Parsed {
  /** Its first few meaningful keys: where a subject stands. */
  opening: string[];
  subject?: string;
}

/** Groups of entries that could be one, best saving first. No entry is in two groups. */
export function proposeMerges(entries: readonly string[], release: Release): MergeProposal[] {
  // A blocked entry would hide whatever it was merged with.
  const usable = entries.slice(0, MAX_COMPARED).filter((entry) => blockingRules(entry, release).length === 0);
  const groups: Note[][] = [];
  for (const note of usable.map(readNote)) {
    const fits = (other: Note) => isDuplicate(note, other) || sharesSubject(note, other);
    const group = groups.find((members) => members.length < MAX_GROUP && members.some(fits));
    if (group) group.push(note);
    else groups.push([note]);
  }
  return groups
    .filter((group) => group.length > 1)
    .map(toProposal)
    .filter(({ saved, text }) => saved > 0 && blockingRules(text, release).length === 0)
    .sort((a, b) => b.saved - a.saved);
}

export function savedByMerge(entries: readonly string[], text: string): number {
  return countUsed(entries) - countChars(text);
}

function readNote(text: string): Note {
  const parsed = parse(text);
  const words = parsed.tokens.filter(isMeaningful);
  const [, after, before] = NAMED_SUBJECT.exec(text.slice(0, 60)) ?? [];
  const named = parse(after ?? before ?? '').tokens.find(isMeaningful);
  const [first] = words;
  const isProperNoun = first && isExact(first) && /\p{L}/u.test(first.key) && first === parsed.tokens[0];
  const subject = named ?? (isProperNoun ? first : undefined);
  return { ...parsed, opening: words.slice(0, 4).map(({ key }) => key), subject: subject?.key };
}

function isDuplicate(a: Note, b: Note): boolean {
  const isWithin = (part: Note, whole: Note) => part.opening.length >= 2 && shareIn(whole, part) >= NEARLY_ALL;
  return isWithin(a, b) || isWithin(b, a);
}

function sharesSubject(a: Note, b: Note): boolean {
  if (isProcedure(a.text) || isProcedure(b.text)) return false;
  if (a.subject && b.subject) return a.subject === b.subject;
  if (b.opening.includes(a.subject ?? '') || a.opening.includes(b.subject ?? '')) return true;
  return opensAlike(a, b);
}

/** The same first two words or Chinese characters, or the same first word followed by a verb such as "is" or "uses". */
function opensAlike(a: Note, b: Note): boolean {
  if (a.opening[0] === undefined || a.opening[0] !== b.opening[0]) return false;
  const isSubjectAlone = ({ tokens: [first, second] }: Note) =>
    first?.kind === 'word' && second !== undefined && (second.kind === 'light' || /^(is|has|s|的)$/.test(second.key));
  return (a.opening[1] !== undefined && a.opening[1] === b.opening[1]) || (isSubjectAlone(a) && isSubjectAlone(b));
}

function toProposal(group: Note[]): MergeProposal {
  const entries = group.map(({ text }) => text);
  const text = mergeEntries(entries);
  const pairs = group.flatMap((a, at) => group.slice(at + 1).map((b) => [a, b] as const));
  const lacksValueOf = (a: Note, b: Note) => b.tokens.some((token) => isExact(token) && !a.keys.has(token.key));
  const disagree = (a: Note, b: Note) =>
    lacksValueOf(a, b) &&
    lacksValueOf(b, a) &&
    [matchFact(a, b), matchFact(b, a)].every(({ relation, missing }) => relation === 'near' && missing.length === 1);
  let reason: MergeProposal['reason'] = pairs.every(([a, b]) => isDuplicate(a, b)) ? 'duplicate' : 'subject';
  if (pairs.some(([a, b]) => disagree(a, b))) reason = 'conflict';
  return { reason, entries, text, saved: savedByMerge(entries, text) };
}
