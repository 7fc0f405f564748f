import path from 'node:path';
import { configPath } from '@/server/hermes/config';
import { memoryFilePath } from '@/server/hermes/memory-file';
import { queuePath } from '@/server/hermes/pending-queue';
import { SUBSYSTEMS } from '@/server/hermes/pending-record';
import { TARGETS } from '@/server/rules/targets';
import type { Feature } from '../feature';
import { eraseFromConfigBackups, findInConfigs } from '../settings/config-backups';
import { eraseFromDecisions, findInQueues } from './erase-decisions';
import { seedPending } from '../demo/seed-pending';

export const pendingFeature: Feature = {
  seedDemo: seedPending,
  erase: async (ctx, text, dryRun) =>
    (await eraseFromDecisions(ctx, text, dryRun)) + (await eraseFromConfigBackups(ctx, text, dryRun)),
  findHolders: (ctx, text) => [...findInQueues(ctx, text), ...findInConfigs(ctx, text)],
  watches: [
    {
      topic: 'pending',
      // An item's status depends on the stores and the config as much as on its record.
      paths: (_ctx, profile) => [
        ...SUBSYSTEMS.map((subsystem) => queuePath(profile, subsystem)),
        ...TARGETS.map((target) => memoryFilePath(profile, target)),
        configPath(profile),
        path.join(profile.path, 'skills'),
      ],
    },
    { topic: 'settings', paths: (_ctx, profile) => [configPath(profile)] },
  ],
};
