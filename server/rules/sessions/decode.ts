import { asRecord, isRecord, parseJson } from '../text';
import type { StoredSession, StoredToolCall } from './stored';

const MULTIMODAL_PREFIX = '\0json:';
const DATA_URL = /data:[\w.+-]+\/[\w.+-]+(?:;[\w=.+-]+){0,4};base64,[A-Za-z0-9+/=]*/g;
export const LINKS = { _branched_from: 'branch', _reset_from: 'reset', _delegate_from: 'delegate' } as const;
const LATEST_SECONDS = Date.UTC(2100, 0) / 1000;
/** The `display_kind` of what Hermes itself puts to the model in the user's role. */
const NOTICE_KINDS = [
  'internal_notification',
  'async_delegation_complete',
  'process_complete',
  'auto_continue',
  'model_switch',
  'personality_switch',
];
/** Before that column, such a message is known only by how it begins. */
const NOTICE_START =
  /^\[(?:IMPORTANT: (?:Background process |MCP servers have been reloaded)|ASYNC DELEGATION (?:BATCH )?COMPLETE|System: [^]*\]$)/;

/** A message's text and the number of its images, from a `content` cell or the same value in an export. */
export function decodeContent(value: unknown): { text: string; images: number } {
  let images = 0;
  const withoutData = (text: string) =>
    text.replace(DATA_URL, () => {
      images++;
      return '';
    });
  const textOf = (part: unknown): string[] => {
    if (typeof part === 'string') return [withoutData(part)];
    if (Array.isArray(part)) return part.flatMap(textOf);
    if (!isRecord(part)) return typeof part === 'number' ? [String(part)] : [];
    if (typeof part.type === 'string' && part.type.includes('image')) images++;
    return textOf(part.text ?? part.content ?? part.text_summary);
  };
  const isEncoded = typeof value === 'string' && value.startsWith(MULTIMODAL_PREFIX);
  const json = isEncoded ? value.slice(MULTIMODAL_PREFIX.length) : undefined;
  const text = textOf(json === undefined ? value : (parseJson(json) ?? json)).join('\n');
  return { text, images };
}

/** Takes both shapes that Hermes writes: `{id, function: {name, arguments}}` and a flat `{name, arguments}`. */
export function decodeToolCalls(value: unknown): StoredToolCall[] {
  const items = parseJson(value);
  return (Array.isArray(items) ? items : [items]).filter(isRecord).flatMap((item) => {
    const { name, arguments: given } = isRecord(item.function) ? item.function : item;
    if (typeof name !== 'string') return [];
    const id = item.id ?? item.call_id;
    const text = typeof given === 'string' ? given : JSON.stringify(given ?? {});
    return [{ id: typeof id === 'string' ? id : null, name, arguments: text }];
  });
}

/** A continuation inherits its parent's markers, so one counts only if it names this session's own parent. */
export function decodeLink(modelConfig: unknown, parentId: string | null | undefined): StoredSession['link'] {
  if (!parentId) return undefined;
  const config = asRecord(parseJson(modelConfig));
  return Object.entries(LINKS).find(([marker]) => config[marker] === parentId)?.[1];
}

/** Unix seconds, or null for the text and absurd numbers that damaged files hold. */
export function decodeTime(value: unknown): number | null {
  return typeof value === 'number' && value > 0 && value < LATEST_SECONDS ? value : null;
}

export function toIsoTime(seconds: number | null): string | null {
  return seconds === null ? null : new Date(Math.round(seconds * 1000)).toISOString();
}

export function toSeconds(time: string | null | undefined): number | undefined {
  return time ? Date.parse(time) / 1000 : undefined;
}

/** JSON as Python writes it by default. */
export function asciiOnly(json: string): string {
  return json.replace(/[^\0-\x7e]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Who really wrote a row. Hermes's notices are not the user's words, so they are neither searched nor judged. */
export function speakerOf(role: string, displayKind: unknown, text: string): string {
  const isNotice = () => NOTICE_KINDS.some((kind) => kind === displayKind) || NOTICE_START.test(text);
  return role === 'user' && isNotice() ? 'system' : role;
}
