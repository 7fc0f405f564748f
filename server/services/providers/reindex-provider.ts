import { announceChange } from '../watcher';
import type { Context } from '../context';
import { openProvider, operationOf } from './open-provider';
import type { Reindexed, ScopeInput } from './schemas';

/** Adds what the provider's own look-ups need to the memories that lack it. No text changes. */
export async function reindexProvider(ctx: Context, input: ScopeInput): Promise<Reindexed> {
  const opened = openProvider(ctx, input);
  const indexed = await operationOf(opened, 'reindex')();
  announceChange(ctx, 'providers');
  return { provider: opened.name, indexed };
}
