import { decodeContent, decodeTime, decodeToolCalls } from '@/server/rules/sessions/decode';
import { speakerOf } from '@/server/rules/sessions/speaker';
import type { StoredMessage } from '@/server/rules/sessions/stored';
import { textCell, type Row, type StateDb } from './connection';

/** Small, because a row with an image can be megabytes. */
const PAGE_ROWS = 100;
const COLUMNS = ['id', 'session_id', 'role', 'content', 'timestamp', 'tool_call_id', 'tool_name', 'active'];

export async function readMessages(state: StateDb, sessionId: string, spokenOnly = false): Promise<StoredMessage[]> {
  // Old files have no index that gives a session in id order, so the ids are sorted once and not for each page.
  const [row] = await state.all('SELECT json_group_array(id) AS ids FROM messages WHERE session_id = ?', sessionId);
  return readMessagesById(state, JSON.parse(String(row?.ids)) as number[], spokenOnly);
}

export async function readMessagesById(
  state: StateDb,
  ids: readonly number[],
  spokenOnly = false,
): Promise<StoredMessage[]> {
  const sql = `SELECT ${columns(state)} FROM messages
    WHERE id IN (SELECT value FROM json_each(?)) ${spokenOnly ? "AND role <> 'tool'" : ''} AND ${visible(state)}
    ORDER BY id`;
  const sorted = ids.toSorted((a, b) => a - b);
  const messages: StoredMessage[] = [];
  for (let start = 0; start < sorted.length; start += PAGE_ROWS) {
    const rows = await state.all(sql, JSON.stringify(sorted.slice(start, start + PAGE_ROWS)));
    messages.push(...rows.map(toMessage));
  }
  return messages;
}

export async function readNeighbours(
  state: StateDb,
  sessionId: string,
  id: number,
  before: number,
  after: number,
): Promise<StoredMessage[]> {
  const side = async (comparison: string, order: string, count: number) => {
    if (count === 0) return [];
    const sql = `SELECT ${columns(state)} FROM messages
      WHERE session_id = ? AND id ${comparison} ? AND ${visible(state)} ORDER BY id ${order} LIMIT ${Math.trunc(count)}`;
    return (await state.all(sql, sessionId, id)).map(toMessage);
  };
  return [...(await side('<', 'DESC', before)).reverse(), ...(await side('>', 'ASC', after))];
}

function columns(state: StateDb): string {
  return state.select('messages', [...COLUMNS, 'tool_calls', 'display_kind']);
}

/** A row that is neither live nor compacted was rewound. A missing flag means live. Hermes shows nobody the rest. */
function visible(state: StateDb): string {
  const column = (name: string) => state.column('messages', name);
  const metadata = column('display_metadata');
  const modelOnly = `CASE WHEN json_valid(${metadata}) THEN json_extract(${metadata}, '$.model_only') END`;
  return `(${column('active')} IS NOT 0 OR ${column('compacted')} IS 1) AND ${column('display_kind')} IS NOT 'hidden'
    AND ifnull(${modelOnly}, 0) = 0`;
}

function toMessage(row: Row): StoredMessage {
  const { text, images } = decodeContent(textCell(row.content));
  return {
    id: Number(row.id),
    sessionId: textCell(row.session_id) ?? '',
    role: speakerOf(textCell(row.role) ?? 'unknown', row.display_kind, text),
    content: text,
    images,
    timestamp: decodeTime(row.timestamp),
    toolCalls: row.tool_calls === null ? undefined : decodeToolCalls(textCell(row.tool_calls)),
    toolCallId: textCell(row.tool_call_id),
    toolName: textCell(row.tool_name),
    compacted: row.active === 0,
  };
}
