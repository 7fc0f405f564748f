import path from 'node:path';
import { asRecord, isRecord, parseJson } from '@/server/rules/text';
import type { Profile } from '../profiles';
import { asNumber, asText, readStatusRecord } from '../status-file';
import { textCell, type StateDb } from './connection';

export function routesFilePath(profile: Profile): string {
  return path.join(profile.path, 'sessions', 'sessions.json');
}

/**
 * Where the gateway sends each chat's next message. The file is the only store in old releases, and a mirror that may
 * lag in newer ones, so the table wins.
 */
export async function readGatewayRoutes(state: StateDb, profile: Profile) {
  const mirrored = Object.entries(readStatusRecord(routesFilePath(profile)) ?? {});
  const entries = new Map(mirrored.filter(([key]) => !key.startsWith('_')));
  if (state.has('gateway_routing', 'entry_json')) {
    // A home that has moved has a row for each place. The latest is the one in use.
    const order = state.column('gateway_routing', 'updated_at');
    const rows = await state.all(`SELECT session_key, entry_json FROM gateway_routing ORDER BY ${order}`);
    for (const row of rows) entries.set(String(row.session_key), parseJson(textCell(row.entry_json)));
  }
  return [...entries.values()].filter(isRecord).flatMap((entry) => {
    const sessionId = asText(entry.session_id);
    if (sessionId === undefined) return [];
    const name = asText(entry.display_name) ?? asText(asRecord(entry.origin).chat_name);
    return [{ sessionId, name, promptTokens: asNumber(entry.last_prompt_tokens) || undefined }];
  });
}
