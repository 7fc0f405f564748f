import { gatewayFiles } from '@/server/hermes/gateway';
import { databasePath } from '@/server/storage/data-directory';
import type { Feature } from '../feature';
import { seedAgents } from '../demo/seed-agents';
import { eraseFromSessions } from '../sessions/recorded/erase-sessions';

export const agentsFeature: Feature = {
  seedDemo: seedAgents,
  erase: eraseFromSessions,
  watches: [
    {
      topic: 'agents',
      // Leases and tokens also change in other processes, and every commit touches the database's log.
      paths: (ctx, profile) => [`${databasePath(ctx.dataDirectory)}-wal`, ...gatewayFiles(profile)],
    },
  ],
};
