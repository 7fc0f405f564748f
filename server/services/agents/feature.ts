import { gatewayFiles } from '@/server/hermes/gateway';
import { databasePath } from '@/server/storage/data-directory';
import type { Feature } from '../feature';

export const agentsFeature: Feature = {
  mergeRecords: async (ctx, from, to) => (await import('./tokens')).mergeTokens(ctx, from.key, to.key),
  watches: [
    {
      topic: 'agents',
      // Leases and tokens also change in other processes, and every commit touches the database's log.
      paths: (ctx, profile) => [`${databasePath(ctx.dataDirectory)}-wal`, ...gatewayFiles(profile)],
    },
  ],
};
