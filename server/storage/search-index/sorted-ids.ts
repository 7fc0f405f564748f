// Lists of ids in rising order.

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
