import type { Profile } from '../profiles';
import { stateDbPath, stateDbStamp } from './file';

/** Everybody who has chatted with a profile through a gateway. */
export async function readGatewayUsers(profile: Profile): Promise<{ platform: string; user: string }[]> {
  if (stateDbStamp(profile) === undefined) return [];
  using state = await (await import('./connection')).StateDb.open(stateDbPath(profile));
  const user = state.column('sessions', 'user_id');
  const rows = await state.all(`SELECT DISTINCT source, ${user} AS user FROM sessions WHERE ${user} != ''`);
  return rows.map((row) => ({ platform: String(row.source), user: String(row.user) }));
}
