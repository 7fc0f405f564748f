import { AppError } from '@/server/rules/errors';
import { OUTCOME_WORDS } from '@/server/rules/sessions/memory-call';
import { hasId, type ToolCall } from '@/server/rules/sessions/messages';
import { groupDigits } from '@/server/rules/text';
import type { Message, SessionList, Transcript } from '@/server/services/sessions/schemas';
import { command, wholeNumber, type Command, type Invocation } from '../../command';
import { lines, note, oneLine, paint, paragraphs, plural, printable, table } from '../../format';
import { writeExportFile } from '../../write-export-file';
import { describeConversation, loadIndexing, schemas, reportProblems, when, withFilters } from './shared';

const OUTCOME_COLOURS = {
  saved: 'green',
  staged: 'yellow',
  refused: 'red',
  declined: 'yellow',
  unknown: 'dim',
} as const;
const MESSAGES_EACH_SIDE = 5;

export function registerSessionsRead(sessions: Command): void {
  withFilters(command(sessions, 'list', 'list recent conversations'))
    .option('--archived', 'include archived conversations')
    .option('--all-profiles', 'list those of every profile')
    .option('--offset <count>', 'skip this many', wholeNumber)
    .examples('list --source telegram --after 2026-03-01')
    .run<{ allProfiles?: boolean; offset?: number }>(async (invocation) => {
      const { ctx, options, parse, print } = invocation;
      const { listSessions } = await import('@/server/services/sessions/list-sessions');
      const wanted = { ...options, profile: options.allProfiles ? undefined : invocation.profile };
      (await loadIndexing()).waitForWholeIndex(ctx);
      const list = await listSessions(ctx, await parse((await schemas()).listInput, wanted));
      reportProblems(list.problems, list.sources.length > 0);
      print(list, () => renderList(list, options.offset));
    });

  command(sessions, 'show <id>', 'print a conversation, compacted turns included')
    .option('--around <message>', `only this message and ${MESSAGES_EACH_SIDE} on each side`, wholeNumber)
    .option('--tools', 'print tool calls, their results and summaries in full')
    .examples('show 20260302_090000_5f3a1c --around 42')
    .run<{ around?: number; tools?: boolean }>(async (invocation, id: string) => {
      const { ctx, options, print } = invocation;
      const { readTranscript } = await import('@/server/services/sessions/read-transcript');
      const whole = await inAnyProfile(invocation, (profile) => readTranscript(ctx, { profile, id, full: true }));
      const messages = options.around === undefined ? whole.messages : around(whole.messages, options.around);
      print({ ...whole, messages }, (transcript) => renderTranscript(transcript, options.tools));
    });

  command(sessions, 'export <id...>', 'export conversations, compacted turns included')
    .choice('-f, --format <format>', 'default: by the file name, else markdown', ['markdown', 'md', 'jsonl'])
    .option('-o, --output <file>', 'write to a new file')
    .examples('export 20260302_090000_5f3a1c -o chat.jsonl')
    .run(exportSessions);
}

async function exportSessions(invocation: Invocation<{ format?: string; output?: string }>, ids: string[]) {
  const { ctx, options, print } = invocation;
  const { exportSession } = await import('@/server/services/sessions/export-session');
  const isJsonl = options.format ? options.format === 'jsonl' : /\.jsonl$/i.test(options.output ?? '');
  const format = isJsonl ? 'jsonl' : 'markdown';
  const parts: string[] = [];
  for (const id of ids) {
    parts.push((await inAnyProfile(invocation, (profile) => exportSession(ctx, { profile, id, format }))).content);
  }
  const content = parts.join(isJsonl ? '' : '\n');
  if (options.output !== undefined) {
    writeExportFile(options.output, content);
    print({ format, path: options.output }, () => `Wrote ${options.output}.`);
  } else if (options.json) print({ format, content }, () => '');
  else process.stdout.write(process.stdout.isTTY ? printable(content) : content);
}

/** Search covers every profile, so an id that it printed must open without -p. */
async function inAnyProfile<T>({ ctx, options, profile }: Invocation, read: (name: string) => Promise<T>): Promise<T> {
  (await loadIndexing()).waitForWholeIndex(ctx);
  try {
    return await read(profile);
  } catch (error) {
    if (options.profile !== undefined) throw error;
    const { allScopes } = await import('@/server/services/sessions/scopes');
    for (const name of new Set(allScopes(ctx).map((scope) => scope.profile.name))) {
      const found = name === profile ? undefined : await read(name).catch(() => undefined);
      if (found === undefined) continue;
      note(`Found in profile ${name}.`);
      return found;
    }
    throw error;
  }
}

function around(messages: Message[], messageId: number): Message[] {
  const place = messages.findIndex((message) => hasId(message, messageId));
  if (place === -1)
    throw new AppError('message_not_found', `This conversation has no message ${messageId}.`, { messageId });
  return messages.slice(Math.max(0, place - MESSAGES_EACH_SIDE), place + MESSAGES_EACH_SIDE + 1);
}

function renderList({ sessions, total, sources }: SessionList, offset = 0): string {
  if (sources.length === 0) return 'No conversations.';
  if (total === 0) return `No conversation passes the filters. The sources here are: ${printable(sources.join(', '))}.`;
  if (sessions.length === 0) return `--offset is past the last of ${plural(total, 'conversation')}.`;
  const rows = sessions.map((session) => [
    printable(session.sessionId),
    session.profile,
    oneLine(session.source, 16),
    when(session.lastActiveAt),
    session.messageCount,
    oneLine(session.title ?? session.preview, 50),
  ]);
  const end = offset + sessions.length;
  const range = `${offset + 1} to ${end} of ${groupDigits(total)}. For the next, add --offset ${end}.`;
  const more = end < total ? `\n${paint('dim', range)}` : '';
  return table(['ID', 'PROFILE', 'SOURCE', 'ACTIVE', 'MESSAGES', 'TITLE'], rows) + more;
}

function renderTranscript({ conversation, messages }: Transcript, inFull = false): string {
  const folded = (text: string) => (inFull ? printable(text) : oneLine(text, 100));
  const renderCall = ({ name, arguments: given, memory }: ToolCall) => {
    if (!memory) return paint('dim', `→ ${printable(name)} ${folded(given)}`);
    const outcome = paint(OUTCOME_COLOURS[memory.outcome], OUTCOME_WORDS[memory.outcome]);
    const changes = memory.operations.map(({ action, content, oldText }) => `${action}: ${content ?? oldText ?? ''}`);
    return `→ memory, ${outcome}\n${printable([...changes, memory.error].filter(Boolean).join('\n'))}`;
  };
  const renderMessage = ({ id, role, at, compacted, context, text, images, toolCalls }: Message) => {
    const heading = `${paint('bold', printable(role))}  ${paint('dim', `#${id}  ${when(at)}${compacted ? '  compacted' : ''}`)}`;
    const body = [
      context && paint('dim', `[${context.kind}] ${folded(context.text)}`),
      role === 'tool' ? paint('dim', folded(text)) : printable(text),
      images > 0 && paint('dim', `[${plural(images, 'image')}]`),
      ...toolCalls.map(renderCall),
    ];
    return lines(heading, body.filter(Boolean));
  };
  const title = paint('bold', oneLine(conversation.title ?? 'Untitled', 100));
  return paragraphs(lines(title, paint('dim', describeConversation(conversation))), messages.map(renderMessage));
}
