import type { SearchInput } from '../schemas';
import type { Candidate } from './score';

/** More than any score, so that no scheduled job outranks a chat. */
const CRON_PENALTY = 10;
/** In order of time, a conversation with one common word of many would bury the real matches. */
const LEAST_COVERAGE = 0.5;
const FIRST_BATCH = 64;

export function inOrder(candidates: readonly Candidate[], sort: SearchInput['sort']): Iterable<Candidate> {
  const newerFirst = (a: Candidate, b: Candidate) => lastActive(b) - lastActive(a);
  if (sort !== 'newest' && sort !== 'oldest') return bestFirst(candidates, relevanceKey, newerFirst);
  const topCoverage = candidates.reduce((most, { coverage }) => Math.max(most, coverage), 0);
  const kept = candidates.filter(({ coverage }) => coverage >= topCoverage * LEAST_COVERAGE);
  return bestFirst(kept, (candidate) => timeKey(candidate, sort), newerFirst);
}

/** By falling key. It sorts only the first few until more are asked for. */
export function* bestFirst<T>(items: readonly T[], keyOf: (item: T) => number, breakTie: (a: T, b: T) => number) {
  const keys = new Float64Array(items.length);
  items.forEach((item, place) => (keys[place] = keyOf(item)));
  const threshold = nthHighest(keys, FIRST_BATCH);
  for (const isFirstBatch of [true, false]) {
    const batch: { item: T; key: number }[] = [];
    items.forEach((item, place) => {
      const key = keys[place] ?? 0;
      const isEarly = key >= threshold;
      if (isEarly === isFirstBatch) batch.push({ item, key });
    });
    batch.sort((a, b) => b.key - a.key || breakTie(a.item, b.item));
    for (const { item } of batch) yield item;
  }
}

/** -Infinity if there are fewer. Few keys get past the first comparison, so this is much quicker than sorting. */
function nthHighest(keys: Float64Array, n: number): number {
  const rising = new Float64Array(n).fill(-Infinity);
  for (let place = 0; place < keys.length; place++) {
    const key = keys[place] ?? 0;
    if (key <= (rising[0] ?? 0)) continue;
    let at = 0;
    for (; at + 1 < n && (rising[at + 1] ?? 0) < key; at++) rising[at] = rising[at + 1] ?? 0;
    rising[at] = key;
  }
  return rising[0] ?? -Infinity;
}

function relevanceKey({ score, conversation }: Candidate): number {
  return conversation.kind === 'cron' ? score - CRON_PENALTY : score;
}

function timeKey({ sheet, place }: Candidate, sort: 'newest' | 'oldest'): number {
  const direction = sort === 'newest' ? 1 : -1;
  const { time } = sheet.lookup.columns;
  return sheet.hitsOf(place).reduce((key, { id }) => Math.max(key, direction * (time[id] ?? 0)), -Number.MAX_VALUE);
}

function lastActive({ conversation }: Candidate): number {
  return conversation.lastActiveAt ?? 0;
}
