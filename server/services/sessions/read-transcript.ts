import { AppError } from '@/server/rules/errors';
import { toMessages, type Message } from '@/server/rules/sessions/messages';
import { passagesOf } from '@/server/rules/sessions/passages';
import { createMatcher } from '@/server/rules/sessions/search/highlight';
import { parseQuery } from '@/server/rules/sessions/search/query';
import type { StoredMessage } from '@/server/rules/sessions/stored';
import { truncate } from '@/server/rules/text';
import { readSearchSettings } from '@/server/storage/search-index/settings';
import type { Context } from '../context';
import { readRows, readWithResults, withConversation } from './read-conversation';
import type { MessageInput, Transcript, TranscriptInput } from './schemas';

const SAID_CHARS = 20_000;
/** Tool traffic is nine tenths of a conversation's bytes, and it is shown folded. */
const FOLDED_CHARS = 600;

export function readTranscript(ctx: Context, input: TranscriptInput): Promise<Transcript> {
  return withConversation(ctx, input, async ({ conversation, lineage, reader }) => {
    const rows = await readRows(reader, lineage);
    const messages = toMessages(rows);
    const matching = input.q ? findHits(ctx, rows, input.q) : new Set();
    return {
      conversation,
      messages: input.full ? messages : messages.map(clip),
      hits: messages.map(({ id }) => id).filter((id) => matching.has(id)),
    };
  });
}

/** For a reader who has the transcript already, but only the beginnings of its long texts. */
export async function readHits(ctx: Context, input: TranscriptInput): Promise<Pick<Transcript, 'hits'>> {
  return { hits: (await readTranscript(ctx, input)).hits };
}

/** One message, unclipped. */
export function readMessage(ctx: Context, input: MessageInput): Promise<Message> {
  return withConversation(ctx, input, async ({ conversation, reader }) => {
    const [row] = await reader.messagesById([input.messageId]);
    const message = row && conversation.sessionIds.includes(row.sessionId) && (await readWithResults(reader, row));
    if (message) return message;
    const text = `This conversation has no message ${input.messageId}. It may have been rewound or deleted.`;
    throw new AppError('message_not_found', text, { messageId: input.messageId });
  });
}

function findHits(ctx: Context, rows: readonly StoredMessage[], text: string): Set<number> {
  const { toolOutput } = readSearchSettings(ctx.dataDirectory);
  const matcher = createMatcher(parseQuery(text));
  const isHit = (row: StoredMessage) =>
    (toolOutput || row.role !== 'tool') && passagesOf(row).some((passage) => matcher(passage.text).marks.length > 0);
  return new Set(rows.filter(isHit).map((row) => row.id));
}

function clip(message: Message): Transcript['messages'][number] {
  let clipped: boolean | undefined;
  const cut = (text: string, maxChars: number) => {
    const short = text.length > maxChars ? truncate(text, maxChars) : text;
    if (short !== text) clipped = true;
    return short;
  };
  const { role, text, context, toolCalls } = message;
  const texts = {
    text: cut(text, role === 'tool' ? FOLDED_CHARS : SAID_CHARS),
    context: context && { ...context, text: cut(context.text, FOLDED_CHARS) },
    toolCalls: toolCalls.map((call) => ({ ...call, arguments: cut(call.arguments, FOLDED_CHARS) })),
  };
  return { ...message, ...texts, clipped };
}
