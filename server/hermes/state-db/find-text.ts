import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { asciiOnly } from '@/server/rules/sessions/decode';
import type { StateDb } from './connection';

const PAGE_ROWS = 1000;
const TEXT_COLUMNS = {
  messages: ['content', 'api_content', 'tool_calls', 'reasoning', 'reasoning_content'],
  sessions: ['title', 'system_prompt'],
  system_prompts: ['prompt'],
};

/** The sessions that hold a text anywhere: in a message of any kind, a title or a prompt. */
export async function findSessionsHolding(state: StateDb, text: string): Promise<string[]> {
  // Tool calls and multimodal content are JSON, and a call's arguments are JSON inside that.
  const once = [escapeJson(text), asciiOnly(escapeJson(text))];
  const forms = [...new Set([text, ...once, ...once.map((form) => asciiOnly(escapeJson(form)))])];
  const hashes = await scan(state, 'system_prompts', 'hash', forms);
  const sql = `SELECT id FROM sessions WHERE ${state.column('sessions', 'system_prompt_hash')} IN (SELECT value FROM json_each(?))`;
  const prompted = hashes.length > 0 ? await state.all(sql, JSON.stringify(hashes)) : [];
  const named = [
    ...(await scan(state, 'messages', 'session_id', forms)),
    ...(await scan(state, 'sessions', 'id', forms)),
  ];
  return [...new Set([...named, ...prompted.map((row) => String(row.id))])];
}

async function scan(state: StateDb, table: keyof typeof TEXT_COLUMNS, key: string, forms: string[]): Promise<string[]> {
  const columns = TEXT_COLUMNS[table].filter((column) => state.has(table, column));
  if (columns.length === 0) return [];
  const holds = columns.flatMap((column) => forms.map((_, place) => `instr(${column}, @form${place})`)).join(' OR ');
  const sql = `SELECT max(place) AS last, json_group_array(DISTINCT holder) AS holders FROM (
    SELECT rowid AS place, iif(${holds}, CAST(${key} AS TEXT), NULL) AS holder
    FROM ${table} WHERE rowid > @after ORDER BY rowid LIMIT ${PAGE_ROWS})`;
  const parameters = Object.fromEntries(forms.map((form, place) => [`form${place}`, form]));
  const found: (string | null)[] = [];
  for (let after: unknown = -Infinity; after !== null; await yieldToOthers()) {
    const [page] = await state.all(sql, { ...parameters, after });
    found.push(...(JSON.parse(String(page?.holders)) as (string | null)[]));
    after = page?.last ?? null;
  }
  return found.filter((holder) => holder !== null);
}

function escapeJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
