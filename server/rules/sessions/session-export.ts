import { asRecord, groupDigits, isRecord, isStackOverflow, parseJson } from '../text';
import { MAX_IMPORT_LINE_CHARS, MAX_MESSAGES_PER_SESSION } from './agent-limits';
import { liftToolBlocks } from './content-blocks';
import { decodeLink, speakerOf } from './decode';
import { readMessage, readText, readTime, type IncomingMessage } from './incoming-message';
import type { StoredSession } from './stored';

const MAX_ID_CHARS = 200;
/** The year 2001 in milliseconds. In seconds it would be 30,000 years away. */
const LEAST_MILLISECONDS = 1e12;

export const LINE_FAULTS = {
  not_json: 'It is not valid JSON. An export has one whole conversation on each line.',
  not_a_session: 'It has no "messages" list. Export with --format jsonl and without --only.',
  bad_id: `Its "id" must be 1 to ${MAX_ID_CHARS} characters, with no slash or control character.`,
  bad_message: 'One of its messages is not an object with a "role".',
  too_long: `It is over ${groupDigits(MAX_IMPORT_LINE_CHARS)} characters or ${groupDigits(MAX_MESSAGES_PER_SESSION)} messages.`,
  unreadable: 'The file could not be read.',
  too_deep: 'Its JSON is nested thousands of levels deep, which no conversation is.',
  id_taken: 'A session that was started here has the same id.',
} as const;
export type LineFault = keyof typeof LINE_FAULTS;

export interface ExportedMessage extends IncomingMessage {
  /** The turn that it was lifted from, read with its tool parts left in place. An earlier import may have stored that. */
  unlifted?: IncomingMessage;
}

export interface ExportedSession {
  session: Omit<StoredSession, 'messageCount' | 'archived'>;
  messages: ExportedMessage[];
}

/** The conversations in a file's text, one to a line. An older Hermes spread a single one over many lines. */
export function splitExport(text: string): string[] {
  const lines = text.split('\n');
  const isSpread = /^\s*\{\s*\n/.test(text) && parseJson(text.trim()) !== undefined;
  return isSpread ? [lines.map((line) => line.trim()).join('')] : lines;
}

/** One line of Hermes's JSONL export or of ours, or one of the JSON files of an older Hermes. */
export function parseExportLine(line: string): ExportedSession | LineFault {
  try {
    return readLine(line);
  } catch (error) {
    if (isStackOverflow(error)) return 'too_deep';
    throw error;
  }
}

function readLine(line: string): ExportedSession | LineFault {
  if (line.length > MAX_IMPORT_LINE_CHARS) return 'too_long';
  const row = parseJson(line.replace(/^\ufeff/, ''));
  if (row === undefined) return 'not_json';
  if (!isRecord(row) || !Array.isArray(row.messages)) return 'not_a_session';
  const id = row.id ?? row.session_id;
  if (typeof id !== 'string' || id.length > MAX_ID_CHARS || !/^(?!\.\.?$)[^/\p{Cc}\p{Cs}]+$/u.test(id)) return 'bad_id';
  if (row.messages.length > MAX_MESSAGES_PER_SESSION) return 'too_long';
  const items: unknown[] = row.messages;
  if (!items.every(isMessage)) return 'bad_message';

  const messages = items.filter(isVisible).flatMap(readExportedMessages);
  const parentId = readText(row.parent_session_id);
  const startedAt = readExportedTime(row.started_at ?? row.session_start) ?? messages[0]?.timestamp ?? null;
  const lastSaidAt = messages.findLast(({ timestamp }) => timestamp !== null)?.timestamp;
  const session = {
    id,
    source: readText(row.source === 'local' && row.created_source) ?? readText(row.source ?? row.platform) ?? 'import',
    title: readText(row.title),
    model: readText(row.model),
    startedAt,
    endedAt: readExportedTime(row.ended_at),
    endReason: readText(row.end_reason),
    lastActiveAt: lastSaidAt ?? readExportedTime(row.last_updated) ?? startedAt,
    parentId,
    link: decodeLink(row.model_config, parentId),
    chatKey: readText(row.session_key),
  };
  return { session, messages };
}

/** As `hermes sessions export` writes one. */
export function toExportedMessage(message: IncomingMessage) {
  return {
    role: message.role,
    content: message.content,
    timestamp: message.timestamp,
    tool_calls: message.toolCalls?.map(({ id, ...call }) => ({ id, type: 'function', function: call })) ?? null,
    tool_call_id: message.toolCallId ?? null,
    tool_name: message.toolName ?? null,
    active: message.compacted ? 0 : 1,
    compacted: message.compacted ? 1 : 0,
  };
}

function readExportedMessages(item: Record<string, unknown>): ExportedMessage[] {
  const named = { ...item, role: String(item.role).trim().toLowerCase() };
  const read = (fields: Record<string, unknown>) => {
    const message = readMessage(fields);
    const role = speakerOf(message.role, item.display_kind, message.content);
    return { ...message, role, timestamp: readExportedTime(item.timestamp), compacted: isCompacted(item) };
  };
  const unlifted = read(named);
  // Parts that only repeat a row's own call or result must not take its place.
  if (named.role === 'tool' || unlifted.toolCalls?.length || !Array.isArray(item.content)) return [unlifted];
  return liftToolBlocks(named).map((lifted) => ({ ...read(lifted), unlifted }));
}

/** A file that another program has rewritten may have its numbers in quotes, or count milliseconds. */
function readExportedTime(value: unknown): number | null {
  const time = typeof value === 'string' && /^[\d.]+$/.test(value) ? Number(value) : value;
  return readTime(typeof time === 'number' && time >= LEAST_MILLISECONDS ? time / 1000 : time);
}

function isMessage(item: unknown): item is Record<string, unknown> {
  return isRecord(item) && readText(item.role) !== null;
}

/** A turn that is neither live nor compacted was rewound. */
function isVisible(item: Record<string, unknown>): boolean {
  if (item.display_kind === 'hidden' || asRecord(parseJson(item.display_metadata)).model_only) return false;
  return Boolean(item.active ?? true) || isCompacted(item);
}

function isCompacted(item: Record<string, unknown>): boolean {
  return Boolean(item.compacted) && !item.active;
}
