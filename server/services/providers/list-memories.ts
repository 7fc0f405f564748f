import type { Memory } from '@/server/providers/types';
import type { Context } from '../context';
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

export async function listUsers(ctx: Context, scope: ScopeInput): Promise<{ users: string[] }> {
  return { users: await operationOf(openProvider(ctx, scope), 'users')() };
}
