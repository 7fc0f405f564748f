import { rewriteDeeply } from '@/server/rules/rewrite-text';
import { toIsoTime } from '@/server/rules/sessions/decode';
import type { IncomingMessage } from '@/server/rules/sessions/incoming-message';
import type { StoredMessage, StoredSession, StoredToolCall } from '@/server/rules/sessions/stored';
import { loadErasures, redact } from '@/server/storage/erasures';
import type { AgentMessage, AgentSession } from '@/server/storage/generated/client';
import { readToolCalls } from '@/server/storage/json-columns';
import type { Context } from '../../context';
import type { SessionView } from './schemas';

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

export function toStoredMessage({ sessionKey, ...row }: AgentMessage, sessionId: string): StoredMessage {
  return { ...row, sessionId, toolCalls: toolCallsOf(row) };
}

export function toStoredSession(row: Omit<AgentSession, 'snapshot'>): StoredSession {
  const { key, profilePath, agentName, version, link, archiveState, hermesVersion, archivedBytes, ...session } = row;
  // A client that starts sessions but records nothing would otherwise fill the list with empty ones.
  const archived = session.endedAt !== null && session.messageCount === 0;
  return { ...session, archived, link: (link ?? undefined) as StoredSession['link'] };
}

export function toSessionView(row: AgentSession): SessionView {
  return {
    id: row.id,
    snapshot: row.snapshot ?? '',
    source: row.source,
    title: row.title ?? undefined,
    agent: row.agentName ?? undefined,
    previousId: row.parentId ?? undefined,
    startedAt: toIsoTime(row.startedAt) ?? undefined,
    endedAt: toIsoTime(row.endedAt) ?? undefined,
    messageCount: row.messageCount,
  };
}

export function nowInSeconds(ctx: Context): number {
  return ctx.now().getTime() / 1000;
}
