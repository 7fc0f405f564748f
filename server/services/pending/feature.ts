import path from 'node:path';
import { configPath } from '@/server/hermes/config';
import { memoryFilePath } from '@/server/hermes/memory-file';
import { queuePath } from '@/server/hermes/pending-queue';
import { SUBSYSTEMS } from '@/server/hermes/pending-record';
import { TARGETS } from '@/server/rules/targets';
import type { Feature } from '../feature';
import { DECISION_EFFECT } from '../skills/approvals';
import { loadDecisionEffect } from './decision-effect';
import { eraseFromDecisions, findInQueues } from './erase-decisions';

export const pendingFeature: Feature = {
  erase: eraseFromDecisions,
  findHolders: findInQueues,
  sideEffects: { [DECISION_EFFECT]: loadDecisionEffect },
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
  ],
};
