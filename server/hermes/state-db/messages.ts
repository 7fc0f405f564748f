import { decodeContent, decodeTime, decodeToolCalls, speakerOf } from '@/server/rules/sessions/decode';
import { findInBatches } from '@/server/rules/sessions/lists';
import type { SessionReader, StoredMessage } from '@/server/rules/sessions/stored';
import { textCell, type Row, type StateDb } from './connection';

/** Small, because a row with an image can be megabytes. */
const PAGE_ROWS = 100;
const COLUMNS = ['id', 'session_id', 'role', 'content', 'timestamp', 'tool_call_id', 'tool_name', 'active'];

export function messageQueries(state: StateDb): Pick<SessionReader, 'messages' | 'messagesById' | 'neighbours'> {
  const select = async (condition: string, order: string, ...parameters: unknown[]) => {
    const columns = state.select('messages', [...COLUMNS, 'tool_calls', 'display_kind']);
    const sql = `SELECT ${columns} FROM messages WHERE ${condition} AND ${visible(state)} ORDER BY ${order}`;
    return (await state.all(sql, ...parameters)).map(toMessage);
  };
  const messagesById = async (ids: readonly number[], spokenOnly = false) => {
    const condition = `id IN (SELECT value FROM json_each(?)) ${spokenOnly ? "AND role <> 'tool'" : ''}`;
    const sorted = ids.toSorted((a, b) => a - b);
    return findInBatches(sorted, PAGE_ROWS, (page) => select(condition, 'id', JSON.stringify(page)));
  };
  return {
    messagesById,
    async messages(sessionId, options) {
      // Old files have no index that gives a session in id order, so the ids are sorted once and not for each page.
      const [row] = await state.all('SELECT json_group_array(id) AS ids FROM messages WHERE session_id = ?', sessionId);
      return messagesById(JSON.parse(String(row?.ids)) as number[], options?.spokenOnly);
    },
    async neighbours({ sessionId, id }, count) {
      if (count === 0) return [];
      if (count > 0) return select('session_id = ? AND id > ?', `id LIMIT ${count}`, sessionId, id);
      return (await select('session_id = ? AND id < ?', `id DESC LIMIT ${-count}`, sessionId, id)).reverse();
    },
  };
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
