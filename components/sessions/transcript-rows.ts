import { memoryCallText } from '@/server/rules/sessions/memory-call';
import { hasId } from '@/server/rules/sessions/messages';
import type { Matcher } from '@/server/rules/sessions/search/highlight';
import type { Message } from './types';

/** A message with the results of its tool calls, which are shown inside it. */
export interface TranscriptRow {
  message: Message;
  results: Message[];
}

export function toRows(messages: readonly Message[]): TranscriptRow[] {
  const rows: TranscriptRow[] = [];
  const callers = new Map<number, TranscriptRow>();
  for (const message of messages) {
    const caller = callers.get(message.id);
    if (caller) {
      caller.results.push(message);
      continue;
    }
    const row = { message, results: [] };
    rows.push(row);
    for (const { resultId } of message.toolCalls) if (resultId !== undefined) callers.set(resultId, row);
  }
  return rows;
}

/** The row that shows a message, under its own id or that of a copy. -1 if none does. */
export function placeOfMessage(rows: readonly TranscriptRow[], id: number | undefined): number {
  if (id === undefined) return -1;
  const isIt = (message: Message) => hasId(message, id);
  return rows.findIndex(({ message, results }) => isIt(message) || results.some(isIt));
}

/** Looks where search does: at what was said and at `memory` calls, and at tool output only if that is indexed. */
export function findHitRows(
  rows: readonly TranscriptRow[],
  matcher: Matcher,
  toolOutput: boolean,
  foundByServer: ReadonlySet<number>,
): number[] {
  return rows.flatMap(({ message, results }, place) => {
    if ([message, ...results].some(({ id }) => foundByServer.has(id))) return [place];
    const texts = [
      message.role !== 'tool' || toolOutput ? message.text : '',
      message.context?.kind === 'channel' ? message.context.text : '',
      ...message.toolCalls.map(({ memory }) => (memory ? memoryCallText(memory) : '')),
      ...(toolOutput ? results.map((result) => result.text) : []),
    ];
    return texts.some((text) => text !== '' && matcher(text).marks.length > 0) ? [place] : [];
  });
}
