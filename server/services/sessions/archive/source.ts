import { stateDbStamp } from '@/server/hermes/state-db/file';
import { fingerprint } from '@/server/system/read-file';
import { createReader, ownSessions } from '../recorded/source';
import type { SessionSource } from '../source';
import { archiveSettingPath } from './setting';

/** Nothing warns of a pruning, so every session is copied beforehand. A copy is shown only once Hermes lacks the session. */
export const archiveSource: SessionSource = {
  name: 'archive',
  stamp(ctx, profile) {
    const setting = fingerprint(archiveSettingPath(ctx, profile));
    return setting === 'missing' ? undefined : [setting, ownSessions.stamp(ctx, profile), stateDbStamp(profile)].join();
  },
  identity: (_ctx, profile) => profile.key,
  gather: async (...given) => (await import('./gather')).gather(...given),
  open: (ctx, profile) => Promise.resolve(createReader(ctx, profile, 'pruned')),
};

export function isArchive({ source }: { source: SessionSource }): boolean {
  return source === archiveSource;
}
