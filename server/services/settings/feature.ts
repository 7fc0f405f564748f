import { configPath } from '@/server/hermes/config';
import { databasePath } from '@/server/storage/data-directory';
import type { Feature } from '../feature';
import { eraseFromConfigBackups, findInConfigs } from './config-backups';
import { findInSetAside } from './own-database';

export const settingsFeature: Feature = {
  erase: eraseFromConfigBackups,
  findHolders: async (ctx, text) => [...findInConfigs(ctx, text), ...(await findInSetAside(ctx, text))],
  watches: [{ topic: 'settings', paths: (ctx, profile) => [configPath(profile), databasePath(ctx.dataDirectory)] }],
};
