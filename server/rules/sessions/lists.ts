/** Takes from `items` only as each batch is asked for. */
export function* inBatches<T>(items: Iterable<T>, size: number): Generator<T[]> {
  let batch: T[] = [];
  for (const item of items) {
    if (batch.push(item) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

export function sum<T>(items: readonly T[], valueOf: (item: T) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

/** For a query that takes only so many keys at once. */
export async function findInBatches<Key, Row>(
  keys: readonly Key[],
  size: number,
  find: (batch: Key[]) => Promise<Row[]>,
): Promise<Row[]> {
  const found: Row[][] = [];
  for (const batch of inBatches(keys, size)) found.push(await find(batch));
  return found.flat();
}
