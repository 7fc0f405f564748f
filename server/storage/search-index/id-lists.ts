import { IndexDamage } from './files';

// Lists of ids in rising order.

/** A list as the gaps between them, seven bits to a byte. */
export interface PackedList {
  count: number;
  last: number;
  gaps: Buffer;
}

const MORE = 0x80;
const MOST_BYTES_EACH = 5;

export function packList(ids: Uint32Array): PackedList {
  const gaps = Buffer.allocUnsafe(ids.length * MOST_BYTES_EACH);
  let at = 0;
  let last = 0;
  for (const id of ids) {
    let gap = id - last;
    for (; gap >= MORE; gap >>>= 7) gaps[at++] = (gap % MORE) | MORE;
    gaps[at++] = gap;
    last = id;
  }
  return { count: ids.length, last, gaps: gaps.subarray(0, at) };
}

/** The packed ids, followed by `newer`. */
export function unpackList({ count, last, gaps }: PackedList, newer: Uint32Array): Uint32Array {
  if (!Buffer.isBuffer(gaps) || !(count >= 0 && count <= gaps.length)) throw new IndexDamage('A list is cut short.');
  const ids = new Uint32Array(count + newer.length);
  let id = 0;
  for (let place = 0, at = 0; place < count; place++) {
    let byte = gaps[at++] ?? 0;
    id += byte & 0x7f;
    for (let shift = 7; byte >= MORE; shift += 7) {
      byte = gaps[at++] ?? 0;
      id += (byte & 0x7f) << shift;
    }
    ids[place] = id;
  }
  if (id !== last) throw new IndexDamage('A list does not add up.');
  ids.set(newer, count);
  return ids;
}

export function holds(ids: Uint32Array, id: number): boolean {
  let [low, high] = [0, ids.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ids[middle] ?? 0) < id) low = middle + 1;
    else high = middle;
  }
  return ids[low] === id;
}

export function intersect(first: Uint32Array, second: Uint32Array): Uint32Array {
  const shared = new Uint32Array(Math.min(first.length, second.length));
  let count = 0;
  for (let at = 0, other = 0; at < first.length && other < second.length;) {
    const id = first[at] ?? 0;
    const otherId = second[other] ?? 0;
    if (id === otherId) shared[count++] = id;
    if (id <= otherId) at++;
    if (id >= otherId) other++;
  }
  return shared.subarray(0, count);
}
