import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../../context';
import { catchUp } from '../indexing/progress';
import { Problems, stampOf, type Scope } from '../scopes';
import { isArchive } from './source';

const RETRY_MS = 100;

/**
 * So that what Hermes pruned a moment ago, or while nothing of ours ran, is not missed. What is there is read regardless.
 * It waits as long as a search does, or for `patienceMs` if that is longer.
 */
export async function catchUpArchives(ctx: Context, scopes: readonly Scope[], patienceMs = 0): Promise<void> {
  const archives = scopes.filter((scope) => isArchive(scope) && stampOf(ctx, scope) !== undefined);
  const deadline = performance.now() + patienceMs;
  while ((await catchUp(ctx, archives, new Problems())) && performance.now() < deadline) await sleep(RETRY_MS);
}
