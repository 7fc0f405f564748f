import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { decodeLink, decodeTime } from '@/server/rules/sessions/decode';
import { RECENT, type RecentSessions, type StoredSession, type StoreMark } from '@/server/rules/sessions/stored';
import { textCell, type Row, type StateDb } from './connection';

const PAGE_ROWS = 500;
const COLUMNS = [
  'id',
  'source',
  'created_source',
  'title',
  'model',
  'parent_session_id',
  'session_key',
  'started_at',
  'ended_at',
  'end_reason',
  'last_activity_at',
  'message_count',
  'archived',
  'hidden',
];
const OF_SESSION = 'FROM messages WHERE session_id = sessions.id';

export async function readSessions(state: StateDb, values?: readonly string[], key = 'id'): Promise<StoredSession[]> {
  const columns = `${state.select('sessions', COLUMNS)},
    CASE WHEN ${state.column('sessions', 'parent_session_id')} IS NOT NULL
      THEN ${state.column('sessions', 'model_config')} END AS model_config,
    (SELECT max(timestamp) ${OF_SESSION} AND timestamp < 4e9) AS last_message_at`;
  const rows = await selectSessions(state, columns, values, key);
  return rows.filter((row) => typeof row.id === 'string').map(toSession);
}

/** One statement, so that the ids and the mark agree. */
export async function readRecent(state: StateDb, since?: StoreMark): Promise<RecentSessions> {
  const sql = `WITH last (id) AS (SELECT ifnull(max(id), 0) FROM messages)
    SELECT id, (SELECT count(*) FROM sessions) AS sessions,
      (SELECT json_group_array(DISTINCT CAST(session_id AS TEXT)) FROM messages NOT INDEXED
        WHERE id > min(ifnull(?, last.id), last.id - ${RECENT.messages})) AS spoken,
      (SELECT json_group_array(CAST(id AS TEXT)) FROM (SELECT id FROM sessions ORDER BY rowid DESC LIMIT ${RECENT.sessions})) AS begun
    FROM last`;
  const [row = {}] = await state.all(sql, since?.lastMessage ?? null);
  const ids = [row.spoken, row.begun].flatMap((list) => JSON.parse(String(list)) as string[]);
  return { ids: [...new Set(ids)], mark: { lastMessage: Number(row.id), sessions: Number(row.sessions) } };
}

/** The count and the highest id come from an index alone. The rest moves when Hermes rewinds, compacts or edits. */
export async function readVersions(state: StateDb, ids?: readonly string[]): Promise<Map<string, string>> {
  const counters = ['message_count', 'rewind_count', 'transcript_revision'].map(
    (name) => `quote(${state.column('sessions', name)})`,
  );
  const version = [`(SELECT count(*) || ':' || ifnull(max(id), 0) ${OF_SESSION})`, ...counters].join(" || ':' || ");
  const rows = await selectSessions(state, `id, ${version} AS version`, ids);
  return new Map(rows.map((row) => [String(row.id), String(row.version)]));
}

/** How many rows a session had at that version, the rewound included. */
export function countRowsOf(version: string): number {
  return Number.parseInt(version);
}

/**
 * Newer releases keep each distinct prompt once, in a table of its own, and empty the column. So a prompt in the
 * column was written later, by an older release after a rollback, and the hash beside it is stale.
 */
export async function readSystemPrompt(state: StateDb, sessionId: string): Promise<string | null> {
  const shared =
    state.has('system_prompts', 'prompt') && state.has('sessions', 'system_prompt_hash')
      ? '(SELECT prompt FROM system_prompts WHERE hash = sessions.system_prompt_hash)'
      : 'NULL';
  const sql = `SELECT coalesce(nullif(${state.column('sessions', 'system_prompt')}, ''), ${shared}) AS prompt FROM sessions WHERE id = ?`;
  const [row] = await state.all(sql, sessionId);
  return textCell(row?.prompt) || null;
}

/** Without `values`, every session. */
async function selectSessions(state: StateDb, columns: string, values?: readonly string[], key = 'id'): Promise<Row[]> {
  if (values) {
    const isWanted = `${state.column('sessions', key)} IN (SELECT value FROM json_each(?))`;
    return state.all(`SELECT ${columns} FROM sessions WHERE ${isWanted}`, JSON.stringify(values));
  }
  const sql = `SELECT rowid AS place, ${columns} FROM sessions WHERE rowid > ? ORDER BY rowid LIMIT ${PAGE_ROWS}`;
  const rows: Row[] = [];
  for (;;) {
    const page = await state.all(sql, rows.at(-1)?.place ?? -Infinity);
    rows.push(...page);
    if (page.length < PAGE_ROWS) return rows;
    await yieldToOthers();
  }
}

function toSession(row: Row): StoredSession {
  const source = textCell(row.source) ?? 'unknown';
  const parentId = textCell(row.parent_session_id);
  const startedAt = decodeTime(row.started_at);
  const latest = Math.max(decodeTime(row.last_activity_at) ?? 0, decodeTime(row.last_message_at) ?? 0);
  return {
    id: String(row.id),
    source: source === 'local' ? textCell(row.created_source) || source : source,
    title: textCell(row.title) || null,
    model: textCell(row.model),
    startedAt,
    endedAt: decodeTime(row.ended_at),
    endReason: textCell(row.end_reason),
    lastActiveAt: latest || startedAt,
    messageCount: Number.isSafeInteger(row.message_count) ? Number(row.message_count) : 0,
    archived: row.archived === 1 || row.hidden === 1,
    parentId,
    link: decodeLink(textCell(row.model_config), parentId),
    chatKey: textCell(row.session_key),
  };
}
