import { configPath } from '@/server/hermes/config';
import type { Feature } from '../feature';
import { eraseFromConfigBackups, findInConfigs } from './config-backups';

export const settingsFeature: Feature = {
  erase: eraseFromConfigBackups,
  findHolders: findInConfigs,
  watches: [{ topic: 'settings', paths: (_ctx, profile) => [configPath(profile)] }],
};
