import { isNearDate } from '@/server/rules/search/dates';
import type { Query } from '@/server/rules/search/query';
import type { IndexedConversation } from '@/server/storage/search-index/view';
import type { Lookup } from './look-up';

// A conversation's score is its own BM25 plus that of its best message, each as a share of the top one,
// and a bonus if it was held on a date that the query names. Rarity and length are measured over all the
// searched profiles together, so their scores share one scale.

/** BM25's usual constants. */
const K1 = 1.2;
const B = 0.75;
/** Above 1, so that a name outweighs the several ordinary words of a question around it. */
const RARITY_POWER = 1.5;
const BEST_MESSAGE_SHARE = 0.7;
/** An answer seldom repeats the question, so a message gets this much of a term that only its neighbour has. */
const NEIGHBOUR_SHARE = 0.5;
const DATE_BONUS = 1;

/** A document's flag for "matches on its own". The bits above it stand for the query's phrases. */
const IS_HIT = 1;

export interface Candidate {
  sheet: Sheet;
  conversation: IndexedConversation;
  /** Its place in the sheet's arrays. */
  place: number;
  score: number;
  /** The weight of the query's terms that it holds. */
  coverage: number;
}

/** The scores of one index's documents and conversations for one query. */
export class Sheet {
  readonly weights: Float32Array;
  readonly flags: Uint32Array;
  /** Each conversation's hits as a chain: `firstHit` by conversation, then `nextHit` by document, ending in 0. */
  private readonly firstHit: Uint32Array;
  private readonly nextHit: Uint32Array;
  /** For each list, by conversation, how many of its documents the conversation has. */
  readonly counts: Uint32Array[];

  constructor(
    readonly lookup: Lookup,
    private readonly averageLength: number,
  ) {
    this.weights = new Float32Array(lookup.size + 1);
    this.flags = new Uint32Array(lookup.size);
    this.nextHit = new Uint32Array(lookup.size);
    this.firstHit = new Uint32Array(lookup.conversations.length);
    this.counts = lookup.lists.map((documents) => this.countByConversation(documents));
  }

  countByConversation(documents: Uint32Array): Uint32Array {
    const { conversations, conversationOf, columns } = this.lookup;
    const counts = new Uint32Array(conversations.length);
    for (let at = 0; at < documents.length; at++) {
      const place = conversationOf[columns.session[documents[at] ?? 0] ?? 0] ?? -1;
      if (place >= 0) counts[place] = (counts[place] ?? 0) + 1;
    }
    return counts;
  }

  add(documents: Uint32Array, weight: number, flag: number): void {
    const { weights, flags, firstHit, nextHit } = this;
    const shared = weight * NEIGHBOUR_SHARE;
    const { conversationOf, columns } = this.lookup;
    for (let at = 0; at < documents.length; at++) {
      const id = documents[at] ?? 0;
      const session = columns.session[id] ?? 0;
      const sincePrevious = at === 0 ? Infinity : id - (documents[at - 1] ?? 0);
      if (sincePrevious > 2 && columns.session[id - 1] === session) weights[id - 1] = (weights[id - 1] ?? 0) + shared;
      if (documents[at + 1] !== id + 1 && columns.session[id + 1] === session) weights[id + 1] = (weights[id + 1] ?? 0) + shared;
      weights[id] = (weights[id] ?? 0) + weight;
      if (flag === 0) continue;
      const place = conversationOf[session] ?? -1;
      if (flags[id] === 0 && place >= 0) {
        nextHit[id] = firstHit[place] ?? 0;
        firstHit[place] = id;
      }
      flags[id] = (flags[id] ?? 0) | flag;
    }
  }

  hasHits(place: number): boolean {
    return this.firstHit[place] !== 0;
  }

  hitsOf(place: number): number[] {
    const hits: number[] = [];
    for (let id = this.firstHit[place]; id; id = this.nextHit[id]) hits.push(id);
    return hits;
  }

  allHits(): number[] {
    return this.lookup.conversations.flatMap((_, place) => this.hitsOf(place));
  }

  scoreOf(id: number): number {
    return (this.weights[id] ?? 0) * saturate(1, (this.lookup.columns.length[id] ?? 0) / this.averageLength);
  }

  bestScoreOf(place: number): number {
    let best = 0;
    for (let id = this.firstHit[place]; id; id = this.nextHit[id]) best = Math.max(best, this.scoreOf(id));
    return best;
  }
}

export function phraseFlag(place: number): number {
  return IS_HIT << (place + 1);
}

/** Gives every document that matches its weight. */
export function scoreDocuments(lookups: readonly Lookup[], query: Query): Sheet[] {
  const totals = totalsOf(lookups);
  const sheets = lookups.map((lookup) => new Sheet(lookup, totals.length / totals.documents || 1));
  const flags = [
    ...query.phrases.map((_, place) => IS_HIT | phraseFlag(place)),
    ...query.clauses.map((clause) => (clause.strength === 'enough' ? IS_HIT : 0)),
  ];
  flags.forEach((flag, list) => {
    const holders = sum(lookups, ({ lists }) => lists[list]?.length ?? 0);
    const weight = rarity(holders, totals.documents);
    for (const sheet of sheets) sheet.add(sheet.lookup.lists[list] ?? new Uint32Array(), weight, flag);
  });
  return sheets;
}

/** Every conversation that matches and that `isWanted` lets through, in no order. */
export function scoreConversations(
  lookups: readonly Lookup[],
  query: Query,
  isWanted: (conversation: IndexedConversation) => boolean,
): Candidate[] {
  const sheets = scoreDocuments(lookups, query);
  const totals = totalsOf(lookups);
  const weights = (sheets[0]?.counts ?? []).map((_, list) => {
    const holders = sum(sheets, ({ counts }) => countAboveZero(counts[list]));
    return rarity(holders, totals.conversations);
  });
  const averageLength = totals.length / totals.conversations || 1;

  const candidates: (Candidate & { best: number })[] = [];
  const top = { score: 0, best: 0 };
  for (const sheet of sheets) {
    const required = sheet.counts.slice(0, query.phrases.length);
    const excluded = sheet.lookup.excluded.map((documents) => sheet.countByConversation(documents));
    sheet.lookup.conversations.forEach((conversation, place) => {
      if (!sheet.hasHits(place) || !isWanted(conversation)) return;
      if (required.some((counts) => !counts[place]) || excluded.some((counts) => counts[place])) return;
      const candidate = { sheet, conversation, place, score: 0, coverage: 0, best: sheet.bestScoreOf(place) };
      for (let list = 0; list < weights.length; list++) {
        const count = sheet.counts[list]?.[place];
        if (!count) continue;
        candidate.score += (weights[list] ?? 0) * saturate(count, conversation.length / averageLength);
        candidate.coverage += weights[list] ?? 0;
      }
      top.score = Math.max(top.score, candidate.score);
      top.best = Math.max(top.best, candidate.best);
      candidates.push(candidate);
    });
  }
  const isOnDate = dateTest(query);
  for (const candidate of candidates) {
    candidate.score =
      candidate.score / top.score + (BEST_MESSAGE_SHARE * candidate.best) / top.best + (isOnDate(candidate) ? DATE_BONUS : 0);
  }
  return candidates;
}

/** Goes by the hits' own times, because a chat on a messaging platform can run for months. */
function dateTest({ dates }: Query): (candidate: Candidate) => boolean {
  if (dates.length === 0) return () => false;
  const byHour = new Map<number, boolean>();
  return ({ sheet, place }) =>
    sheet.hitsOf(place).some((id) => {
      const time = sheet.lookup.columns.time[id] ?? 0;
      const hour = Math.floor(time / 3600);
      const verdict = byHour.get(hour) ?? isNearDate(dates, time);
      byHour.set(hour, verdict);
      return verdict;
    });
}

function rarity(holders: number, total: number): number {
  return Math.log(1 + (Math.max(total - holders, 0) + 0.5) / (holders + 0.5)) ** RARITY_POWER;
}

function saturate(count: number, relativeLength: number): number {
  return (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));
}

function totalsOf(lookups: readonly Lookup[]) {
  return {
    conversations: sum(lookups, ({ conversations }) => conversations.length),
    documents: sum(lookups, ({ conversations }) => sum(conversations, (conversation) => conversation.documents)),
    length: sum(lookups, ({ conversations }) => sum(conversations, (conversation) => conversation.length)),
  };
}

function countAboveZero(counts: Uint32Array = new Uint32Array()): number {
  let found = 0;
  for (let at = 0; at < counts.length; at++) if (counts[at]) found++;
  return found;
}

function sum<T>(items: readonly T[], valueOf: (item: T) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}
