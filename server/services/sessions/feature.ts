import { activeSessionsFile } from '@/server/hermes/active-sessions';
import { configPath } from '@/server/hermes/config';
import { gatewayFiles } from '@/server/hermes/gateway';
import { memoryFilePath } from '@/server/hermes/memory-file';
import { routesFilePath } from '@/server/hermes/state-db/routes';
import { terminalSessionsFolder } from '@/server/hermes/terminal';
import { TARGETS } from '@/server/rules/targets';
import type { Feature } from '../feature';
import { eraseFromSessions, findInConversations } from './erase';
import { indexer } from './indexing/indexer';
import { allScopes } from './scopes';
import { removeOrphanIndexes } from './update-index';

export const sessionsFeature: Feature = {
  erase: eraseFromSessions,
  findHolders: findInConversations,
  mergeRecords: async (ctx, from, to) =>
    (await import('./recorded/merge-sessions')).mergeSessions(ctx, from.key, to.key),
  watches: [
    // The indexer polls state.db itself: the watcher would take our own reading of its log for a change.
    {
      topic: 'sessions',
      paths: () => [],
      async onChange(ctx, profile) {
        for (const scope of allScopes(ctx, profile.name)) ctx.use(indexer).watch(scope);
        await removeOrphanIndexes(ctx);
      },
    },
    // What the view of open chats depends on.
    {
      topic: 'sessions',
      paths: (_ctx, profile) => [
        routesFilePath(profile),
        activeSessionsFile(profile),
        terminalSessionsFolder(profile),
        ...gatewayFiles(profile),
        configPath(profile),
        ...TARGETS.map((target) => memoryFilePath(profile, target)),
      ],
    },
  ],
};
