import { failuresOf } from '@/server/providers/failures';
import type { Memory } from '@/server/providers/types';
import type { Context } from '../context';
import { announceChange } from '../watcher';
import { openProvider, operationOf } from './open-provider';
import type { MemoryList, ScopeInput } from './schemas';

/** A server that claims more pages and sends nothing new would otherwise be asked for ever. */
const MAX_BARREN_PAGES = 3;

/** Follows the provider's pages until it has `limit` memories. A cursor is a page and a position in it. */
export async function listMemories(
  ctx: Context,
  { limit, cursor = '1.0', ...scope }: ScopeInput & { limit: number; cursor?: string },
): Promise<MemoryList> {
  const opened = openProvider(ctx, scope);
  const list = operationOf(opened, 'list');
  const [firstPage = 1, firstSkip = 0] = cursor.split('.').map(Number);
  const found = new Map<string, Memory>();
  let barren = 0;
  for (let number = firstPage; ; number++) {
    const { items, hasMore, total, unindexed, truncated = false } = await list(number);
    const start = number === firstPage ? firstSkip : 0;
    const before = found.size;
    const end = start + limit - before;
    for (const item of items.slice(start, end)) found.set(item.id, item);
    barren = found.size > before ? 0 : barren + 1;

    const answer = () => ({ provider: opened.name, items: [...found.values()], total, unindexed, truncated });
    if (end < items.length) return { ...answer(), nextCursor: `${number}.${end}` };
    if (!hasMore) return answer();
    if (found.size >= limit) return { ...answer(), nextCursor: `${number + 1}.0` };
    if (barren >= MAX_BARREN_PAGES) return { ...answer(), truncated: true };
  }
}

/** Best first. Most providers rank by meaning, so they also return memories that do not have the words. */
export async function searchProvider(ctx: Context, input: ScopeInput & { query: string; limit?: number }) {
  const { query, limit = 20 } = input;
  const opened = openProvider(ctx, input);
  const items = await operationOf(opened, 'search')(query.trim(), limit);
  return { provider: opened.name, items: items.slice(0, limit) };
}

export async function deleteMemory(ctx: Context, { id, ...scope }: ScopeInput & { id: string }) {
  const opened = openProvider(ctx, scope);
  const remove = operationOf(opened, 'delete');
  // Each adapter checks too: without an id, some providers delete everything.
  if (id.trim() === '') throw failuresOf(opened.name).badId(id);
  await remove(id);
  return { provider: opened.name, id };
}

/** Adds what the provider's own look-ups need to the memories that lack it. No text changes. */
export async function reindexProvider(ctx: Context, scope: ScopeInput) {
  const opened = openProvider(ctx, scope);
  const indexed = await operationOf(opened, 'reindex')();
  announceChange(ctx, 'providers');
  return { provider: opened.name, indexed };
}

export async function listUsers(ctx: Context, scope: ScopeInput) {
  return { users: await operationOf(openProvider(ctx, scope), 'users')() };
}
