import type { Context } from '../../context';
import { catchUp } from '../indexing/progress';
import { Problems, stampOf, type Scope } from '../scopes';
import { isArchive } from './source';

/** So that what Hermes pruned a moment ago, or while nothing of ours ran, is not missed. What is there is read regardless. */
export async function catchUpArchives(ctx: Context, scopes: readonly Scope[]): Promise<void> {
  await catchUp(
    ctx,
    scopes.filter((scope) => isArchive(scope) && stampOf(ctx, scope) !== undefined),
    new Problems(),
  );
}
