import { IndexDamage } from './files';

/** Rising ids as the gaps between them, seven bits to a byte. */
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
