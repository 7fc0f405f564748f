import { on } from 'node:events';
import { changeFeed } from '@/server/services/watcher';
import type { Context, Resource } from '@/server/services/context';

/** When each topic last changed, from the first request on. */
export const lastChanges: Resource<Map<string, number>> = {
  open(ctx) {
    const times = new Map<string, number>();
    ctx.use(changeFeed).on('change', (topic) => times.set(topic, Date.now()));
    return times;
  },
};

/** Topics as they change, starting with those that a page missed between its prefetch and now. */
export async function* streamChanges(ctx: Context, since = Infinity, signal?: AbortSignal): AsyncGenerator<string> {
  const changes = on(ctx.use(changeFeed), 'change', { signal });
  for (const [topic, at] of ctx.use(lastChanges)) if (at >= since) yield topic;
  for await (const [topic] of changes) yield topic as string;
}
