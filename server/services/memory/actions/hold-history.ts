import path from 'node:path';
import { hasCode } from '@/server/rules/errors';
import { dataBusy } from '@/server/storage/data-directory';
import { takeLock } from '@/server/system/lock';
import type { Context } from '../../context';
import { listOpen } from './journal';

/** Longer than any wait for a lock of Hermes's, which the holder may be in. */
const PATIENCE_MS = 30_000;

const holders = new WeakSet<Context>();

/**
 * Lets one writer of history work at a time, across all our processes. Hermes never takes this lock.
 * So whatever the holder finds half done was cut short, and is settled first. Nested calls must use the context given.
 */
export async function holdHistory<T>(ctx: Context, work: (ctx: Context) => T | Promise<T>): Promise<T> {
  if (holders.has(ctx)) return work(ctx);
  await ctx.db();
  using _lock = await takeLock(path.join(ctx.dataDirectory, 'history.lock'), PATIENCE_MS).catch((error: unknown) => {
    throw hasCode(error, 'lock_timeout') ? dataBusy(ctx.dataDirectory) : error;
  });
  const holder = { ...ctx };
  holders.add(holder);
  for (const action of listOpen(ctx)) await (await import('./settle-action')).settleAction(holder, action);
  return await work(holder);
}
