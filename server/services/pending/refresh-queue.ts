import { readQueue, type PendingRecord } from '@/server/hermes/pending-queue';
import type { Subsystem } from '@/server/hermes/pending-record';
import type { Profile } from '@/server/hermes/profiles';
import type { Context, Resource } from '../context';

const lastRead: Resource<Map<string, PendingRecord[]>> = { open: () => new Map() };

/** The queue as it is now. A server opens only the files that are new or have changed since it last looked. */
export function refreshQueue(ctx: Context, profile: Profile, subsystem: Subsystem): ReturnType<typeof readQueue> {
  const key = `${subsystem}:${profile.path}`;
  const queue = readQueue(profile, subsystem, ctx.use(lastRead).get(key));
  ctx.use(lastRead).set(key, queue.records);
  return queue;
}
