import { toIsoTime } from './decode';
import { MEMORY_TOOL, readMemoryCall, type MemoryCall } from './memory-call';
import type { StoredMessage, StoredToolCall } from './stored';
import { unwrap, type Unwrapped } from './unwrap';

export interface ToolCall extends StoredToolCall {
  /** The message that holds the result. */
  resultId?: number;
  memory?: MemoryCall;
}

export interface Message extends Unwrapped {
  id: number;
  sessionId: string;
  role: string;
  at: string | null;
  compacted: boolean;
  images: number;
  toolCalls: ToolCall[];
  toolCallId?: string;
  toolName?: string;
  /** The ids of the other rows that compaction made of this message. */
  copies?: number[];
}

type DistinctMessage = StoredMessage & Pick<Message, 'copies'>;

/**
 * Compaction writes the rows that it keeps a second time. The live copy wins, and else the latest;
 * it takes the place of the first, so that the turns stay in the order in which they were said.
 */
export function removeCopies(rows: readonly StoredMessage[]): DistinctMessage[] {
  const distinct: DistinctMessage[] = [];
  const places = new Map<string, number>();
  for (const row of rows) {
    const key = JSON.stringify([row.role, row.timestamp, row.toolCallId, row.toolName, row.toolCalls]) + row.content;
    const place = places.get(key) ?? distinct.length;
    const earlier = distinct[place];
    // Two live rows of one session are two turns: somebody said the same thing twice.
    if (!earlier || (!earlier.compacted && !row.compacted && earlier.sessionId === row.sessionId)) {
      places.set(key, distinct.push(row) - 1);
      continue;
    }
    const [winner, loser] = row.compacted && !earlier.compacted ? [earlier, row] : [row, earlier];
    distinct[place] = { ...winner, copies: [...(earlier.copies ?? []), loser.id] };
  }
  return distinct;
}

/** An id from before a compaction still names the message. */
export function hasId({ id, copies }: Pick<Message, 'id' | 'copies'>, wanted: number): boolean {
  return id === wanted || (copies?.includes(wanted) ?? false);
}

/** Rows as a reader sees them: each once, unwrapped, and every tool call tied to its result. */
export function toMessages(rows: readonly StoredMessage[]): Message[] {
  const messages = removeCopies(rows).map(toMessage);
  let waiting: ToolCall[] = [];
  for (const message of messages) {
    if (message.toolCalls.length > 0) waiting = [...message.toolCalls];
    if (message.role !== 'tool') continue;
    // Some models reuse ids, and old rows have none, so only the latest calls are candidates.
    const call =
      waiting.find(({ id }) => id !== null && id === message.toolCallId) ??
      waiting.find(({ id, name }) => (id === null || !message.toolCallId) && name === (message.toolName ?? name));
    if (!call) continue;
    waiting = waiting.filter((other) => other !== call);
    call.resultId = message.id;
    message.toolName ??= call.name;
    if (call.memory) call.memory = readMemoryCall(call.arguments, message.text);
  }
  return messages;
}

function toMessage(row: DistinctMessage): Message {
  return {
    id: row.id,
    sessionId: row.sessionId,
    role: row.role,
    ...unwrap(row.role, row.content),
    at: toIsoTime(row.timestamp),
    compacted: row.compacted ?? false,
    images: row.images ?? 0,
    toolCalls: (row.toolCalls ?? []).map((call) =>
      call.name === MEMORY_TOOL ? { ...call, memory: readMemoryCall(call.arguments) } : { ...call },
    ),
    toolCallId: row.toolCallId ?? undefined,
    toolName: row.toolName ?? undefined,
    copies: row.copies,
  };
}
