import { toSeconds } from '@/server/rules/sessions/decode';
import { memoryCallText, OUTCOME_WORDS } from '@/server/rules/sessions/memory-call';
import { removeCopies, toMessages, type Message, type ToolCall } from '@/server/rules/sessions/messages';
import type { StoredMessage } from '@/server/rules/sessions/stored';
import type { Context } from '../context';
import { readRows, withConversation } from './read-conversation';
import type { Conversation, ExportInput, SessionExport } from './schemas';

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
  const messages = removeCopies(rows).map((row) => ({
    id: row.id,
    role: row.role,
    content: row.content,
    timestamp: row.timestamp,
    tool_calls: row.toolCalls?.map(({ id, ...call }) => ({ id, type: 'function', function: call })) ?? null,
    tool_call_id: row.toolCallId ?? null,
    tool_name: row.toolName ?? null,
    active: row.compacted ? 0 : 1,
    compacted: row.compacted ? 1 : 0,
  }));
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
  const facts = Object.entries({
    Session: sessionId,
    Profile: profile,
    Source: source,
    Model: model,
    Started: startedAt,
  });
  const blocks = [
    `# ${(title ?? sessionId).replace(/\s+/g, ' ')}`,
    facts.map(([name, value]) => `- ${name}: ${value ?? 'unknown'}`).join('\n'),
    ...messages.flatMap(messageBlocks),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function messageBlocks({ role, toolName, at, compacted, context, text, images, toolCalls }: Message): string[] {
  const speaker = role === 'tool' ? `Result of ${toolName ?? 'a tool'}` : role.charAt(0).toUpperCase() + role.slice(1);
  return [
    `## ${[speaker, at, compacted && 'compacted'].filter(Boolean).join(' · ')}`,
    context ? `Context (${context.kind}):\n\n${fenced(context.text)}` : '',
    role === 'tool' ? fenced(text) : text,
    images > 0 ? `_${images === 1 ? 'An image is' : `${images} images are`} left out._` : '',
    ...toolCalls.map(callBlock),
  ];
}

function callBlock({ name, arguments: given, memory }: ToolCall): string {
  if (!memory) return `Calls \`${name}\`:\n\n${fenced(given)}`;
  const actions = memory.operations.map(({ action }) => action).join(', ');
  return `Calls \`memory\` (${actions} in ${memory.target}): **${OUTCOME_WORDS[memory.outcome]}**\n\n${fenced(memoryCallText(memory))}`;
}

/** The fence is longer than any run of backticks inside it. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}
