import path from 'node:path';
import { configPath } from '@/server/hermes/config';
import { envFilePath } from '@/server/hermes/env-file';
import { installMetadataPath, pluginsPath } from '@/server/hermes/plugins';
import type { Feature } from '../feature';

const WATCHED = [
  'memory_store.db',
  'honcho.json',
  'mem0.json',
  'supermemory.json',
  'hindsight/config.json',
  'hook_outputs',
];

// There is nothing to erase: no provider's text is ever stored in MEMDESK_HOME.
export const providersFeature: Feature = {
  findHolders: async (ctx, text) => (await import('./find-holders')).findProviderHolders(ctx, text),
  watches: [
    {
      topic: 'providers',
      paths: (_ctx, profile) => [
        configPath(profile),
        envFilePath(profile),
        pluginsPath(profile),
        installMetadataPath(profile),
        ...WATCHED.map((name) => path.join(profile.path, name)),
      ],
    },
  ],
};
