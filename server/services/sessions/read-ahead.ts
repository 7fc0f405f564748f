import type { SessionReader } from './source';

export interface WantedRows {
  sessionIds: readonly string[];
  messageIds: readonly number[];
}

/** A reader that has fetched the wanted rows together, which costs far less than a query for each. */
export async function readAhead(reader: SessionReader, wanted: readonly WantedRows[]): Promise<SessionReader> {
  const sessionIds = new Set(wanted.flatMap((rows) => rows.sessionIds));
  const messageIds = new Set(wanted.flatMap((rows) => rows.messageIds));
  const sessions = await reader.sessions([...sessionIds]);
  const messages = await reader.messagesById([...messageIds]);
  return {
    ...reader,
    sessions: (ids) =>
      ids?.every((id) => sessionIds.has(id))
        ? Promise.resolve(sessions.filter(({ id }) => ids.includes(id)))
        : reader.sessions(ids),
    messagesById: (ids) =>
      ids.every((id) => messageIds.has(id))
        ? Promise.resolve(messages.filter(({ id }) => ids.includes(id)))
        : reader.messagesById(ids),
  };
}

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
