import fs from 'node:fs';
import { memoryLockPath, readMemoryBytes } from '@/server/hermes/memory-file';
import type { Profile } from '@/server/hermes/profiles';
import { hasCode } from '@/server/rules/errors';
import { TARGETS, type Target } from '@/server/rules/targets';
import { withLock } from '@/server/system/lock';
import type { Context } from '../../context';
import { RevisionLog } from './revision-log';

/** Records a store's present state if it is new. Changes nothing in the Hermes home. */
export async function observeStore(ctx: Context, profile: Profile, target: Target): Promise<void> {
  const log = await RevisionLog.open(ctx, profile, target);
  if (await log.isCurrent(readMemoryBytes(profile, target))) return;
  const observe = () => log.observe(readMemoryBytes(profile, target));
  // The lock keeps us from taking our own write, half done, for someone else's. With no lock file there is none.
  const lockPath = memoryLockPath(profile, target);
  await (fs.existsSync(lockPath) ? withLock(lockPath, observe) : observe());
}

/** For reading history: what is already recorded can be shown even while a store is locked or unreadable. */
export async function observeProfile(ctx: Context, profile: Profile): Promise<void> {
  for (const target of TARGETS) {
    await observeStore(ctx, profile, target).catch((error: unknown) => {
      if (!hasCode(error, 'lock_timeout', 'too_large', 'permission_denied', 'io_error', 'disk_full')) throw error;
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
  const revision = await (
    await ctx.db()
  ).revision.findFirst({
    where: { profilePath: profile.key, target, reference, tempFile: null },
    orderBy: { id: 'desc' },
    select: { id: true },
  });
  return revision?.id;
}
