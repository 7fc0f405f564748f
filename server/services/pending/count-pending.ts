import { SUBSYSTEMS } from '@/server/hermes/pending-record';
import { listProfiles, type Profile } from '@/server/hermes/profiles';
import { toProblem } from '@/server/rules/errors';
import type { Context } from '../context';
import { refreshQueue } from './refresh-queue';
import type { PendingCounts } from './schemas';

/** How much waits in every profile, and since when. */
export function countPending(ctx: Context): PendingCounts {
  const profiles = listProfiles(ctx.home).map((profile) => countProfile(ctx, profile));
  return { total: profiles.reduce((sum, { count }) => sum + count, 0), profiles };
}

function countProfile(ctx: Context, profile: Profile): PendingCounts['profiles'][number] {
  const { name } = profile;
  try {
    const waiting = SUBSYSTEMS.flatMap((subsystem) => Object.values(refreshQueue(ctx, profile, subsystem)).flat());
    if (waiting.length === 0) return { name, count: 0 };
    const oldest = waiting.reduce((earliest, { createdAt }) => Math.min(earliest, createdAt), Infinity);
    return { name, count: waiting.length, oldestAt: new Date(oldest).toISOString() };
  } catch (error) {
    return { name, count: 0, problem: toProblem(error) };
  }
}
