import { readMemoryBytes } from '@/server/hermes/memory-file';
import type { Profile } from '@/server/hermes/profiles';
import { hasCode } from '@/server/rules/errors';
import { TARGETS, type Target } from '@/server/rules/targets';
import type { Context } from '../../context';
import { holdHistory } from '../actions/hold-history';
import { awaitOpenActions } from '../actions/journal';
import { RevisionLog } from './revision-log';

/** Records a store's present state if it is new. It needs no lock of Hermes's, which replaces the file whole. */
export async function observeStore(ctx: Context, profile: Profile, target: Target): Promise<void> {
  const log = new RevisionLog(ctx, await ctx.db(), { profile, target });
  if (await log.isCurrent(readMemoryBytes(profile, target))) return;
  await holdHistory(ctx, () => log.observe(readMemoryBytes(profile, target)));
}

/** For reading history: what is already recorded can be shown even while a store is unreadable. */
export async function observeProfile(ctx: Context, profile: Profile): Promise<void> {
  await awaitOpenActions(ctx);
  for (const target of TARGETS) {
    await observeStore(ctx, profile, target).catch((error: unknown) => {
      if (!hasCode(error, 'lock_timeout', 'data_busy', 'too_large', 'permission_denied', 'io_error', 'disk_full'))
        throw error;
    });
  }
}

/** The write that was made with this reference, if it reached the file. Exact even after a crash. */
export async function findLandedRevision(
  ctx: Context,
  profile: Profile,
  target: Target,
  reference: string,
): Promise<number | undefined> {
  await observeStore(ctx, profile, target);
  const database = await ctx.db();
  const where = { profilePath: profile.key, target, reference, tempFile: null };
  return (await database.revision.findFirst({ where, orderBy: { id: 'desc' }, select: { id: true } }))?.id;
}
