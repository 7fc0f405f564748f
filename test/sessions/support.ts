import type { Context } from '@/server/services/context';
import type { SearchInput } from '@/server/services/sessions/schemas';
import { searchSessions } from '@/server/services/sessions/search-sessions';
import { updateIndex } from '@/server/services/sessions/update-index';
import { testHome } from '../support/home';
import { addSessions, type SampleSession } from '../support/state-db';

/** A home with these sessions in its default profile. Its searches first bring the index up to date, as the CLI's do. */
export function homeWith(sessions: SampleSession[], files = {}) {
  const home = testHome(files);
  if (sessions.length > 0) addSessions(home, sessions);
  return { ...home, ...searcher(home.ctx) };
}

function searcher(ctx: Context) {
  async function search(q: string, input: Partial<SearchInput> = {}) {
    await updateIndex(ctx);
    return searchSessions(ctx, { q, ...input });
  }
  const ids = async (q: string, input?: Partial<SearchInput>) =>
    (await search(q, input)).results.map((result) => result.sessionId);
  return { search, ids, found: async (q: string, input?: Partial<SearchInput>) => (await ids(q, input)).sort() };
}
