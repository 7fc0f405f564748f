import { toSeconds } from '@/server/rules/sessions/decode';
import { memoryCallText, OUTCOME_WORDS } from '@/server/rules/sessions/memory-call';
import { removeCopies, toMessages, type Message, type ToolCall } from '@/server/rules/sessions/messages';
import { toExportedMessage } from '@/server/rules/sessions/session-export';
import type { StoredMessage } from '@/server/rules/sessions/stored';
import type { Context } from '../context';
import { readRows, withConversation } from './read-conversation';
import type { Conversation, ExportInput, SessionExport } from './schemas';

const SPEAKERS = new Map(Object.entries({ user: 'User', assistant: 'Assistant', system: 'System' }));

/** Unlike Hermes's own export, this one keeps the turns that compaction summarised away. */
export function exportSession(ctx: Context, input: ExportInput): Promise<SessionExport> {
  return withConversation(ctx, input, async ({ conversation, lineage, reader }) => {
    const rows = await readRows(reader, lineage);
    const name = conversation.sessionId.replace(/[^\w-]/g, '_').slice(0, 100);
    return input.format === 'jsonl'
      ? { fileName: `${name}.jsonl`, content: toJsonLine(conversation, rows) }
      : { fileName: `${name}.md`, content: toMarkdown(conversation, toMessages(rows)) };
  });
}

/** In the shape of `hermes sessions export`: one line for the whole conversation. */
function toJsonLine(conversation: Conversation, rows: readonly StoredMessage[]): string {
  const messages = removeCopies(rows).map((row) => ({ id: row.id, ...toExportedMessage(row) }));
  const session = {
    id: conversation.sessionId,
    source: conversation.source,
    title: conversation.title,
    model: conversation.model,
    started_at: toSeconds(conversation.startedAt) ?? null,
    ended_at: toSeconds(conversation.endedAt) ?? null,
    end_reason: conversation.endReason,
    message_count: messages.length,
    lineage_session_ids: conversation.sessionIds,
    messages,
  };
  return `${JSON.stringify(session)}\n`;
}

function toMarkdown(conversation: Conversation, messages: readonly Message[]): string {
  const { title, sessionId, profile, source, model, startedAt } = conversation;
  const facts = { Session: sessionId, Profile: profile, Source: source, Model: model, Started: startedAt };
  const list = Object.entries(facts).map(([name, value]) => `- ${name}: ${inline(value ?? 'unknown')}`);
  const blocks = [`# ${inline(title ?? sessionId)}`, list.join('\n'), ...messages.flatMap(messageBlocks)];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function messageBlocks({ role, toolName, at, compacted, context, text, images, toolCalls }: Message): string[] {
  const speaker =
    role === 'tool' ? `Result of ${inline(toolName ?? 'a tool')}` : (SPEAKERS.get(role) ?? `Role ${inline(role)}`);
  return [
    `## ${[speaker, at, compacted && 'compacted'].filter(Boolean).join(' · ')}`,
    verbatim(text),
    context ? `Context (${context.kind}):\n\n${verbatim(context.text)}` : '',
    images > 0 ? `_${images === 1 ? 'An image is' : `${images} images are`} left out._` : '',
    ...toolCalls.map(callBlock),
  ];
}

function callBlock({ name, arguments: given, memory }: ToolCall): string {
  if (!memory) return `Calls ${inline(name)}:\n\n${verbatim(given)}`;
  const actions = inline(`${memory.operations.map(({ action }) => action).join(', ')} in ${memory.target}`);
  return `Calls memory (${actions}): **${OUTCOME_WORDS[memory.outcome]}**\n\n${verbatim(memoryCallText(memory))}`;
}

/** Indented, and not fenced, so that no line passes for a heading with somebody who reads the file as plain text either. */
function verbatim(text: string): string {
  return text.replace(/^(?=.)/gm, '    ');
}

/** One line with no markup. An underscore inside a word is none, and ids are full of them. */
function inline(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').replace(/[\\`*[\]<>&#~]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&');
}
