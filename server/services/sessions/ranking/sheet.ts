import { sum } from '@/server/rules/sessions/lists';
import type { Lookup } from './look-up';

// The loops here run over every document that has any term of a query, so they use typed arrays and no objects, and
// each is a function of its own, which is compiled once and stays so.

/** BM25's usual constants. */
const K1 = 1.2;
const B = 0.75;
/** Above 1, so that a name outweighs the several ordinary words of a question around it. */
const RARITY_POWER = 1.5;
/** An answer seldom repeats the question, so a message gets this much of a term that only its neighbour has. */
const NEIGHBOUR_SHARE = 0.5;
/** Most messages have fewer words than this, so what their length does to a score is worked out once. */
const TABLED_LENGTHS = 512;
/** Terms are weighed this many at a time, each as one bit of a document's mask. */
const GROUP = 8;

/** By document id, and all zero between uses. Kept, because fresh memory costs more than the scoring. */
let scratch = new Uint8Array(0);

/** What one list of a lookup gives each document in it. */
export interface Term {
  weight: number;
  /** Whether that alone makes the document a hit. */
  isEnough: boolean;
}

export interface ScoredHit {
  id: number;
  score: number;
}

/** The hits of one query in one index, each with its score. */
export class Sheet {
  /** By conversation, the score of its best hit, or 0. */
  readonly best: Float32Array;
  // By hit. Those of one conversation form a chain from `first` through `next`, which count from 1.
  private readonly ids: Uint32Array;
  private readonly scores: Float32Array;
  private readonly next: Uint32Array;
  private readonly first: Uint32Array;

  constructor(
    readonly lookup: Lookup,
    terms: readonly Term[],
    averageLength: number,
  ) {
    const { lists, conversations, columns } = lookup;
    if (scratch.length <= columns.session.length) scratch = new Uint8Array(columns.session.length + 1);
    this.ids = unite(lists.filter((_, place) => terms[place]?.isEnough));
    this.scores = new Float32Array(this.ids.length);
    this.next = new Uint32Array(this.ids.length);
    this.first = new Uint32Array(conversations.length);
    this.best = new Float32Array(conversations.length);

    if (terms.length === 1) this.scores.fill(terms[0]?.weight ?? 0);
    for (let start = 0; terms.length > 1 && start < terms.length; start += GROUP) {
      lists.slice(start, start + GROUP).forEach((list, bit) => mark(scratch, list, 1 << bit));
      weigh(scratch, columns.session, this.ids, this.scores, weightsByMask(terms.slice(start, start + GROUP)));
      scratch.fill(0);
    }
    const byLength = new Float64Array(TABLED_LENGTHS).map((_, words) => saturate(1, words / averageLength));
    this.collect(byLength, averageLength);
  }

  hitsOf(place: number): ScoredHit[] {
    const hits: ScoredHit[] = [];
    for (let hit = this.first[place]; hit; hit = this.next[hit - 1]) {
      hits.push({ id: this.ids[hit - 1] ?? 0, score: this.scores[hit - 1] ?? 0 });
    }
    return hits;
  }

  forEachHit(visit: (id: number, score: number) => unknown): void {
    this.ids.forEach((id, hit) => visit(id, this.scores[hit] ?? 0));
  }

  private collect(byLength: Float64Array, averageLength: number): void {
    const { ids, scores, next, first, best } = this;
    const { conversationOf } = this.lookup;
    const { session, length } = this.lookup.columns;
    for (let hit = 0; hit < ids.length; hit++) {
      const id = ids[hit] ?? 0;
      const place = conversationOf[session[id] ?? 0] ?? -1;
      if (place < 0) continue;
      const words = length[id] ?? 0;
      const factor = words < TABLED_LENGTHS ? (byLength[words] ?? 0) : saturate(1, words / averageLength);
      const score = (scores[hit] ?? 0) * factor;
      scores[hit] = score;
      next[hit] = first[place] ?? 0;
      first[place] = hit + 1;
      if (score > (best[place] ?? 0)) best[place] = score;
    }
  }
}

/** The ids of all the lists, each once. */
function unite(lists: readonly Uint32Array[]): Uint32Array {
  if (lists.length < 2) return lists[0] ?? new Uint32Array(0);
  const listed = sum(lists, (list) => list.length);
  const ids = new Uint32Array(Math.min(scratch.length, listed + 1));
  const count = lists.reduce((taken, list) => takeUnseen(scratch, list, ids, taken), 0);
  scratch.fill(0);
  return ids.subarray(0, count);
}

function takeUnseen(seen: Uint8Array, list: Uint32Array, ids: Uint32Array, taken: number): number {
  let count = taken;
  for (let at = 0; at < list.length; at++) {
    const id = list[at] ?? 0;
    ids[count] = id;
    count += 1 - (seen[id] ?? 1);
    seen[id] = 1;
  }
  return count;
}

function mark(masks: Uint8Array, list: Uint32Array, bit: number): void {
  for (let at = 0; at < list.length; at++) {
    const id = list[at] ?? 0;
    masks[id] = (masks[id] ?? 0) | bit;
  }
}

function weightsByMask(terms: readonly Term[]): Float32Array {
  return new Float32Array(1 << terms.length).map((_, mask) =>
    terms.reduce((sum, { weight }, bit) => sum + (mask & (1 << bit) ? weight : 0), 0),
  );
}

/** Messages that were indexed one after the other have ids that follow each other. */
function weigh(masks: Uint8Array, session: Uint32Array, ids: Uint32Array, scores: Float32Array, weights: Float32Array) {
  for (let hit = 0; hit < ids.length; hit++) {
    const id = ids[hit] ?? 0;
    const own = masks[id] ?? 0;
    const before = session[id - 1] === session[id] ? (masks[id - 1] ?? 0) : 0;
    const after = session[id + 1] === session[id] ? (masks[id + 1] ?? 0) : 0;
    scores[hit] = (scores[hit] ?? 0) + (weights[own] ?? 0) + NEIGHBOUR_SHARE * (weights[(before | after) & ~own] ?? 0);
  }
}

/** By conversation, how many of the documents it has. */
export function countByConversation({ conversations, conversationOf, columns }: Lookup, documents: Uint32Array) {
  const { session } = columns;
  const counts = new Uint32Array(conversations.length);
  let holders = 0;
  // A session's documents mostly follow each other, so they are counted a run at a time.
  for (let from = 0, to = 1; from < documents.length; from = to++) {
    const number = session[documents[from] ?? 0] ?? 0;
    while (to < documents.length && session[documents[to] ?? 0] === number) to++;
    const place = conversationOf[number] ?? -1;
    if (place < 0) continue;
    const count = counts[place] ?? 0;
    if (count === 0) holders++;
    counts[place] = count + to - from;
  }
  return { counts, holders };
}

export function rarity(holders: number, total: number): number {
  return Math.log(1 + (Math.max(total - holders, 0) + 0.5) / (holders + 0.5)) ** RARITY_POWER;
}

export function saturate(count: number, relativeLength: number): number {
  return (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));
}
