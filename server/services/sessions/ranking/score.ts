import { sum } from '@/server/rules/sessions/lists';
import { isNearDate } from '@/server/rules/sessions/search/dates';
import type { Query } from '@/server/rules/sessions/search/query';
import type { IndexedConversation } from '@/server/storage/search-index/view';
import type { Lookup } from './look-up';
import { countByConversation, rarity, saturate, Sheet } from './sheet';

// A conversation's score is its own BM25 plus that of its best message, each as a share of the top one,
// and a bonus if it was held on a date that the query names. Every match is scored, however old. Rarity and
// length are measured over all the searched profiles together, so their scores share one scale.

const BEST_MESSAGE_SHARE = 0.7;
const DATE_BONUS = 1;

export interface Candidate {
  sheet: Sheet;
  conversation: IndexedConversation;
  /** Its place in the sheet's arrays. */
  place: number;
  score: number;
  /** The weight of the query's terms that it holds. */
  coverage: number;
}

/** One sheet for each lookup. */
export function scoreDocuments(lookups: readonly Lookup[], query: Query): Sheet[] {
  const documents = sum(lookups, (lookup) => lookup.documents);
  const averageLength = sum(lookups, (lookup) => lookup.length) / documents || 1;
  const enough = [...query.phrases.map(() => true), ...query.clauses.map(({ strength }) => strength === 'enough')];
  const terms = enough.map((isEnough, list) => {
    const holders = sum(lookups, ({ lists }) => lists[list]?.length ?? 0);
    return { isEnough, weight: rarity(holders, documents) };
  });
  return lookups.map((lookup) => new Sheet(lookup, terms, averageLength));
}

/** Every conversation that matches and that `isWanted` lets through, in no order. */
export function scoreConversations(
  lookups: readonly Lookup[],
  query: Query,
  isWanted: (conversation: IndexedConversation) => boolean,
): Candidate[] {
  const tallied = scoreDocuments(lookups, query).map((sheet) => ({
    sheet,
    tallies: sheet.lookup.lists.map((documents) => countByConversation(sheet.lookup, documents)),
  }));
  const total = sum(lookups, ({ conversations }) => conversations.length);
  const averageLength = sum(lookups, (lookup) => lookup.length) / total || 1;
  const weights = (lookups[0]?.lists ?? []).map((_, list) => {
    const holders = sum(tallied, ({ tallies }) => tallies[list]?.holders ?? 0);
    return rarity(holders, total);
  });

  const candidates = tallied.map(({ sheet, tallies }) => {
    const isAllowed = operatorTest(sheet.lookup, tallies.slice(0, query.phrases.length));
    const listed = listCandidates(sheet, sheet.lookup.conversations, isAllowed, isWanted);
    tallies.forEach(({ counts }, list) => addTerm(listed, counts, weights[list] ?? 0, averageLength));
    return listed;
  });
  return normalize(([] as Candidate[]).concat(...candidates), dateTest(query));
}

// Each loop over the conversations is a function of its own, on plain arrays, so that it is compiled once and stays so.

function listCandidates(
  sheet: Sheet,
  conversations: readonly IndexedConversation[],
  isAllowed: (place: number) => boolean,
  isWanted: (conversation: IndexedConversation) => boolean,
): Candidate[] {
  const candidates: Candidate[] = [];
  const { best } = sheet;
  for (let place = 0; place < best.length; place++) {
    if (best[place] === 0) continue;
    const conversation = conversations[place];
    if (conversation && isAllowed(place) && isWanted(conversation)) {
      candidates.push({ sheet, conversation, place, score: 0, coverage: 0 });
    }
  }
  return candidates;
}

function addTerm(candidates: readonly Candidate[], counts: Uint32Array, weight: number, averageLength: number): void {
  for (const candidate of candidates) {
    const count = counts[candidate.place];
    if (!count) continue;
    candidate.score += weight * saturate(count, candidate.conversation.length / averageLength);
    candidate.coverage += weight;
  }
}

function normalize(candidates: Candidate[], isOnDate: (candidate: Candidate) => boolean): Candidate[] {
  const bestOf = ({ sheet, place }: Candidate) => sheet.best[place] ?? 0;
  const topScore = candidates.reduce((top, { score }) => Math.max(top, score), 0);
  const topBest = candidates.reduce((top, candidate) => Math.max(top, bestOf(candidate)), 0);
  for (const candidate of candidates) {
    candidate.score = candidate.score / topScore + (BEST_MESSAGE_SHARE * bestOf(candidate)) / topBest;
    if (isOnDate(candidate)) candidate.score += DATE_BONUS;
  }
  return candidates;
}

/** Whether a conversation has every phrase and nothing that is excluded. */
function operatorTest(lookup: Lookup, phrases: readonly { counts: Uint32Array }[]): (place: number) => boolean {
  if (phrases.length + lookup.excluded.length === 0) return () => true;
  const excluded = lookup.excluded.map((documents) => countByConversation(lookup, documents));
  return (place) => phrases.every(({ counts }) => counts[place]) && !excluded.some(({ counts }) => counts[place]);
}

/** Goes by the hits' own times, because a chat on a messaging platform can run for months. */
function dateTest({ dates }: Query): (candidate: Candidate) => boolean {
  if (dates.length === 0) return () => false;
  const byDay = new Map<number, boolean>();
  const zoneSeconds = new Date().getTimezoneOffset() * 60;
  return ({ sheet, place }) =>
    sheet.hitsOf(place).some(({ id }) => {
      const time = sheet.lookup.columns.time[id] ?? 0;
      const day = Math.floor((time - zoneSeconds) / 86_400);
      if (!byDay.has(day)) byDay.set(day, isNearDate(dates, time));
      return byDay.get(day);
    });
}
