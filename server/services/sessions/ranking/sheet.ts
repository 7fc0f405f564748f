import { saturate } from './bm25';
import type { Lookup } from './look-up';

// The loops here run over every document that has any term of a query, so they use typed arrays and no objects.

/** An answer seldom repeats the question, so a message gets this much of a term that only its neighbour has. */
const NEIGHBOUR_SHARE = 0.5;
/** Documents are scored this many ids at a time, which keeps the running sums in the processor's cache. */
const WINDOW = 16_384;
/** Most messages have fewer words than this, so what their length does to a score is worked out once. */
const TABLED_LENGTHS = 512;

/** What one list of a lookup gives each document in it. A document is a hit if it gets any flag. */
export interface Term {
  weight: number;
  flag: number;
}

export interface ScoredHit {
  id: number;
  score: number;
  flags: number;
}

/** The hits of one query in one index, each with its score. */
export class Sheet {
  /** By conversation, the score of its best hit, or 0. */
  readonly best: Float32Array;
  // By hit, counting from 1. Those of one conversation form a chain from `first` through `next`.
  private readonly ids: Uint32Array;
  private readonly scores: Float32Array;
  private readonly flags: Uint32Array;
  private readonly next: Uint32Array;
  private readonly first: Uint32Array;
  private count = 0;
  private readonly byLength = new Float64Array(TABLED_LENGTHS);
  // By id within the window.
  private readonly sums = new Float32Array(WINDOW);
  private readonly marks = new Uint32Array(WINDOW);

  constructor(
    readonly lookup: Lookup,
    terms: readonly Term[],
    private readonly averageLength: number,
  ) {
    const { lists, conversations, columns } = lookup;
    const flagged = lists.reduce((sum, list, place) => sum + (terms[place]?.flag ? list.length : 0), 0);
    const capacity = Math.min(flagged, columns.session.length) + 1;
    this.ids = new Uint32Array(capacity);
    this.scores = new Float32Array(capacity);
    this.flags = new Uint32Array(capacity);
    this.next = new Uint32Array(capacity);
    this.first = new Uint32Array(conversations.length);
    this.best = new Float32Array(conversations.length);

    for (let words = 0; words < TABLED_LENGTHS; words++) this.byLength[words] = saturate(1, words / averageLength);

    const cursors = terms.map(({ weight, flag }, place) => ({
      weight,
      flag,
      list: lists[place] ?? new Uint32Array(),
      from: 0,
      to: 0,
    }));
    for (let base = 0; base < columns.session.length && flagged > 0; base += WINDOW) {
      for (const cursor of cursors) {
        cursor.from = cursor.to;
        cursor.to = this.add(cursor.list, cursor.from, base, cursor);
        if (cursors.length > 1) this.shareWithNeighbours(cursor.list, cursor.from, cursor.to, base, cursor.weight);
      }
      for (const { flag, list, from, to } of cursors) if (flag) this.collect(list, from, to, base);
      this.sums.fill(0);
    }
  }

  hitsOf(place: number): ScoredHit[] {
    const hits: ScoredHit[] = [];
    for (let hit = this.first[place]; hit; hit = this.next[hit]) {
      hits.push({ id: this.ids[hit] ?? 0, score: this.scores[hit] ?? 0, flags: this.flags[hit] ?? 0 });
    }
    return hits;
  }

  forEachHit(visit: (id: number, score: number) => unknown): void {
    for (let hit = 1; hit <= this.count; hit++) visit(this.ids[hit] ?? 0, this.scores[hit] ?? 0);
  }

  /** Gives the place in the list at which the next window begins. */
  private add(list: Uint32Array, from: number, base: number, { weight, flag }: Term): number {
    const { sums, marks } = this;
    let at = from;
    for (; at < list.length; at++) {
      const slot = (list[at] ?? 0) - base;
      if (slot >= WINDOW) break;
      sums[slot] = (sums[slot] ?? 0) + weight;
      marks[slot] = (marks[slot] ?? 0) | flag;
    }
    return at;
  }

  /** Messages that were indexed one after the other have ids that follow each other. */
  private shareWithNeighbours(list: Uint32Array, from: number, to: number, base: number, weight: number): void {
    const { sums } = this;
    const { session } = this.lookup.columns;
    const share = weight * NEIGHBOUR_SHARE;
    for (let at = from; at < to; at++) {
      const id = list[at] ?? 0;
      const slot = id - base;
      const previousHasNone = at === 0 || id - (list[at - 1] ?? 0) > 2;
      const nextHasNone = at + 1 === list.length || list[at + 1] !== id + 1;
      if (previousHasNone && slot > 0 && session[id - 1] === session[id])
        sums[slot - 1] = (sums[slot - 1] ?? 0) + share;
      if (nextHasNone && slot + 1 < WINDOW && session[id + 1] === session[id])
        sums[slot + 1] = (sums[slot + 1] ?? 0) + share;
    }
  }

  private collect(list: Uint32Array, from: number, to: number, base: number): void {
    const { sums, marks, ids, scores, flags, next, first, best, byLength, averageLength } = this;
    const {
      conversationOf,
      columns: { session, length },
    } = this.lookup;
    for (let at = from; at < to; at++) {
      const id = list[at] ?? 0;
      const mark = marks[id - base] ?? 0;
      if (mark === 0) continue;
      marks[id - base] = 0;
      const place = conversationOf[session[id] ?? 0] ?? -1;
      if (place < 0) continue;
      const words = length[id] ?? 0;
      const factor = words < TABLED_LENGTHS ? (byLength[words] ?? 0) : saturate(1, words / averageLength);
      const score = (sums[id - base] ?? 0) * factor;
      const hit = ++this.count;
      ids[hit] = id;
      scores[hit] = score;
      flags[hit] = mark;
      next[hit] = first[place] ?? 0;
      first[place] = hit;
      if (score > (best[place] ?? 0)) best[place] = score;
    }
  }
}

/** By conversation, how many of the documents it has. */
export function countByConversation({ conversations, conversationOf, columns }: Lookup, documents: Uint32Array) {
  const { session } = columns;
  const counts = new Uint32Array(conversations.length);
  let holders = 0;
  for (let at = 0; at < documents.length; at++) {
    const place = conversationOf[session[documents[at] ?? 0] ?? 0] ?? -1;
    if (place < 0) continue;
    const count = counts[place] ?? 0;
    if (count === 0) holders++;
    counts[place] = count + 1;
  }
  return { counts, holders };
}
