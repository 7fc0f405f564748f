import { fromProblem, type Problem } from '@/server/rules/errors';
import { MAX_SEARCH_OUTPUT_CHARS } from '@/server/rules/sessions/agent-limits';
import { toSeconds } from '@/server/rules/sessions/decode';
import { countChars, truncate } from '@/server/rules/text';
import type { Conversation, Hit, Message } from '../../sessions/schemas';
import type { SearchMessage, SearchResult } from './schemas';

const MESSAGE_CHARS = 4000;
const LEAST_MESSAGE_CHARS = 60;
const CHARS_PER_TOOL_CALL = 400;
const LABEL_CHARS = 200;

const WHEN = new Intl.DateTimeFormat('en-US', { dateStyle: 'long', timeStyle: 'short' });

/** Builds a result with ever shorter messages, and then with fewer conversations, until it fits a model's context. */
export function withinBudget(build: (maxChars: number) => SearchResult): SearchResult {
  const fits = (result: SearchResult) => JSON.stringify(result).length <= MAX_SEARCH_OUTPUT_CHARS;
  let result = build(MESSAGE_CHARS);
  for (let maxChars = MESSAGE_CHARS; !fits(result) && maxChars > LEAST_MESSAGE_CHARS;) {
    maxChars = Math.floor(maxChars * 0.7);
    result = build(maxChars);
  }
  while (!fits(result) && result.results && result.results.length > 1) {
    result = { ...result, results: result.results.slice(0, -1), count: result.results.length - 1, truncated: true };
  }
  return result;
}

export function shapeMessage(message: Message, maxChars: number, anchor = false): SearchMessage {
  const chars = countChars(message.text);
  const calls = message.toolCalls.slice(0, Math.ceil(maxChars / CHARS_PER_TOOL_CALL)).map((call) => ({
    id: label(call.id) ?? undefined,
    type: 'function' as const,
    function: {
      name: truncate(call.name, LABEL_CHARS),
      arguments: truncate(call.arguments, Math.min(maxChars, CHARS_PER_TOOL_CALL)),
    },
  }));
  return {
    id: message.id,
    role: truncate(message.role, LABEL_CHARS),
    content: truncate(message.text, maxChars),
    timestamp: toSeconds(message.at) ?? null,
    tool_name: label(message.toolName) ?? undefined,
    tool_call_id: label(message.toolCallId) ?? undefined,
    ...(calls.length > 0 && { tool_calls: calls }),
    ...(anchor && { anchor }),
    ...(chars > maxChars && { content_truncated: true, original_content_chars: chars }),
  };
}

export function sessionMeta({ startedAt, source, model, title }: Conversation) {
  const when = startedAt === null ? 'unknown' : WHEN.format(new Date(startedAt));
  return { when, source: truncate(source, LABEL_CHARS), model: label(model), title: label(title) };
}

export function sessionLink({ profile, sessionId }: Conversation): string {
  return `@session:${profile}/${sessionId}`;
}

export function markSnippet({ snippet, marks }: Hit): string {
  return marks.reduceRight(
    (text, { start, end }) => `${text.slice(0, start)}>>>${text.slice(start, end)}<<<${text.slice(end)}`,
    snippet,
  );
}

/** Gives the real problems, or throws the first if nothing was found. Having no conversation yet is not one. */
export function checkProblems(problems: readonly Problem[], found: readonly unknown[]): Problem[] {
  const real = problems.filter(({ code }) => code !== 'state_db_missing');
  if (real[0] && found.length === 0) throw fromProblem(real[0]);
  return real;
}

function label(text: string | null | undefined): string | null {
  return text ? truncate(text, LABEL_CHARS) : null;
}
