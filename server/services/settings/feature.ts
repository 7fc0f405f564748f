import { configPath } from '@/server/hermes/config';
import { databasePath } from '@/server/storage/data-directory';
import type { Feature } from '../feature';
import { eraseFromConfigBackups, findInConfigs } from './config-backups';

export const settingsFeature: Feature = {
  erase: eraseFromConfigBackups,
  findHolders: findInConfigs,
  watches: [{ topic: 'settings', paths: (ctx, profile) => [configPath(profile), databasePath(ctx.dataDirectory)] }],
};
