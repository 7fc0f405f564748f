import { rewriteDeeply } from '@/server/rules/rewrite-text';
import type { IncomingMessage } from '@/server/rules/sessions/incoming-message';
import type { StoredToolCall } from '@/server/rules/sessions/stored';
import type { Database } from '@/server/storage/database';
import { loadErasures, redact } from '@/server/storage/erasures';
import type { AgentMessage } from '@/server/storage/generated/client';
import { readToolCalls } from '@/server/storage/json-columns';
import type { Context } from '../../context';

export type MessageRow = Omit<AgentMessage, 'id' | 'sessionKey'>;
export type Scrub = (text: string) => string;

/** Makes a text fit to store: nothing that the owner has erased, and no half of a surrogate pair. */
export async function loadScrub(ctx: Context): Promise<Scrub> {
  const erasures = await loadErasures(await ctx.db());
  const blank = (text: string) => redact(text, erasures);
  return (text) => (erasures.length > 0 ? rewriteDeeply(text, blank) : text).replace(/\p{Cs}/gu, '\ufffd');
}

export function toMessageRow(message: IncomingMessage, scrub: Scrub): MessageRow {
  return {
    role: message.role,
    content: scrub(message.content),
    images: message.images ?? 0,
    toolCalls: rewriteToolCalls(message.toolCalls ?? [], scrub),
    toolCallId: message.toolCallId ?? null,
    toolName: message.toolName ?? null,
    timestamp: message.timestamp,
    compacted: message.compacted ?? false,
  };
}

/** Only the arguments are rewritten, so that the column stays valid JSON whatever text is blanked. */
export function rewriteToolCalls(calls: readonly StoredToolCall[], rewrite: Scrub): string | null {
  if (calls.length === 0) return null;
  return JSON.stringify(calls.map((call) => ({ id: call.id, name: call.name, arguments: rewrite(call.arguments) })));
}

export function toolCallsOf(row: Pick<AgentMessage, 'toolCalls'>): StoredToolCall[] {
  return readToolCalls(row.toolCalls ?? '[]');
}

export function nowInSeconds(ctx: Context): number {
  return ctx.now().getTime() / 1000;
}

/**
 * One statement for a transaction, which gives the new ids in no set order. Prisma's `createMany` would take a
 * millisecond a row, and memory writes wait for the database meanwhile.
 */
export function insertMessages(
  database: Pick<Database, '$queryRaw'>,
  session: { profilePath: string; id: string },
  rows: MessageRow[],
) {
  return database.$queryRaw<{ id: number | bigint }[]>`
    INSERT INTO AgentMessage (sessionKey, role, content, images, toolCalls, toolCallId, toolName, timestamp, compacted)
    SELECT
      (SELECT key FROM AgentSession WHERE profilePath = ${session.profilePath} AND id = ${session.id}),
      value ->> 'role', value ->> 'content', value ->> 'images', value ->> 'toolCalls',
      value ->> 'toolCallId', value ->> 'toolName', value ->> 'timestamp', value ->> 'compacted'
    FROM json_each(${JSON.stringify(rows)}) AS item
    ORDER BY item.key
    RETURNING id`;
}
