import type { Context } from '../context';
import { openProvider, operationOf } from './open-provider';
import type { ScopeInput, SearchResults } from './schemas';

/** Best first. Most providers rank by meaning, so they also return memories that do not have the words. */
export async function searchProvider(
  ctx: Context,
  { query, limit = 20, ...scope }: ScopeInput & { query: string; limit?: number },
): Promise<SearchResults> {
  const opened = openProvider(ctx, scope);
  const items = await operationOf(opened, 'search')(query.trim(), limit);
  return { provider: opened.name, items: items.slice(0, limit) };
}
