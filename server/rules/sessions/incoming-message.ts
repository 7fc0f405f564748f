import { AppError } from '../errors';
import { countChars, groupDigits, isRecord, isStackOverflow } from '../text';
import { MAX_MESSAGE_CHARS, MAX_MESSAGES_PER_CALL } from './agent-limits';
import { liftToolBlocks } from './content-blocks';
import { decodeContent, decodeTime, decodeToolCalls } from './decode';
import type { StoredMessage } from './stored';

export const MESSAGE_ROLES = ['user', 'assistant', 'tool', 'system'] as const;

export type IncomingMessage = Omit<StoredMessage, 'id' | 'sessionId'>;

/** Takes one message, or `{messages: [...]}`, in the chat-completions shape that Hermes stores too. */
export function parseMessages(input: Record<string, unknown>): IncomingMessage[] {
  const list: unknown = input.messages ?? [input];
  if (!Array.isArray(list) || list.length === 0) {
    throw invalid('"messages" must be a list of {role, content} objects, with at least one.');
  }
  if (list.length > MAX_MESSAGES_PER_CALL) throw invalid(`Send at most ${MAX_MESSAGES_PER_CALL} messages in one call.`);
  return list.flatMap((item: unknown, index) => {
    const label = input.messages ? `Message ${index + 1}` : 'The message';
    const message = isRecord(item) ? withUsualNames(item) : {};
    if (!MESSAGE_ROLES.some((role) => role === message.role)) {
      throw invalid(`${label} needs a "role", one of: ${MESSAGE_ROLES.join(', ')}.`);
    }
    return checkBlocks(message, label);
  });
}

/** Takes "text" for "content", "developer" for "system", and a tool's result as the object that the tool gave. */
function withUsualNames({ role, content, text, ...rest }: Record<string, unknown>): Record<string, unknown> {
  const given = content === undefined ? text : (content ?? '');
  return {
    ...rest,
    role: role === 'developer' ? 'system' : role,
    content: role === 'tool' && isRecord(given) ? JSON.stringify(given) : given,
  };
}

function checkBlocks(message: Record<string, unknown>, label: string): IncomingMessage[] {
  try {
    return liftToolBlocks(message).map((lifted) => checkMessage(lifted, label));
  } catch (error) {
    throw isStackOverflow(error) ? invalid(`${label} is nested thousands of levels deep.`) : error;
  }
}

function checkMessage(item: Record<string, unknown>, label: string): IncomingMessage {
  const { content } = item;
  const message = readMessage(item);
  const { toolCalls = [] } = message;
  if (!(typeof content === 'string' || Array.isArray(content) || (content === undefined && toolCalls.length > 0))) {
    throw invalid(`${label} needs "content": a string, or a list of parts such as {"type":"text","text":"…"}.`);
  }
  const sentCalls = item.tool_calls ?? [];
  if (!Array.isArray(sentCalls) || sentCalls.length !== toolCalls.length) {
    throw invalid(`${label}: "tool_calls" must be a list of {id, function: {name, arguments}} objects.`);
  }
  if ((item.timestamp ?? null) !== null && message.timestamp === null) {
    throw invalid(`${label}: "timestamp" must be Unix seconds or an ISO date. Leave it out to mean now.`);
  }
  if (countChars(message.content + toolCalls.map((call) => call.arguments).join('')) > MAX_MESSAGE_CHARS) {
    const limit = groupDigits(MAX_MESSAGE_CHARS);
    const error = `${label} is longer than ${limit} characters, so nothing was recorded. Split or shorten it.`;
    throw new AppError('too_large', error, { subject: label, limit });
  }
  return message;
}

/** Lenient: whatever cannot be understood is unknown. */
export function readMessage(item: Record<string, unknown>): IncomingMessage {
  const { text, images } = decodeContent(item.content ?? item.text);
  return {
    role: String(item.role),
    content: text,
    images,
    timestamp: readTime(item.timestamp),
    toolCalls: decodeToolCalls(item.tool_calls),
    toolCallId: readText(item.tool_call_id),
    toolName: readText(item.tool_name ?? (item.role === 'tool' ? item.name : undefined)),
  };
}

/** Unix seconds. */
export function readTime(value: unknown): number | null {
  return decodeTime(typeof value === 'string' && /^\d{4}-\d\d-\d\d/.test(value) ? Date.parse(value) / 1000 : value);
}

function invalid(message: string): AppError {
  return new AppError('invalid_input', message);
}

export function readText(value: unknown): string | null {
  return typeof value === 'string' && value !== '' ? value : null;
}
