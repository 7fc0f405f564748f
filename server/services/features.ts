import { agentsFeature } from './agents/feature';
import { checkupFeature } from './checkup/feature';
import type { Feature } from './feature';
import { installFeature } from './install/feature';
import { meaningFeature } from './meaning/feature';
import { memoryFeature } from './memory/feature';
import { pendingFeature } from './pending/feature';
import { providersFeature } from './providers/feature';
import { sessionsFeature } from './sessions/feature';
import { settingsFeature } from './settings/feature';
import { skillsFeature } from './skills/feature';

export const FEATURES: readonly Feature[] = [
  memoryFeature,
  skillsFeature,
  pendingFeature,
  settingsFeature,
  meaningFeature,
  sessionsFeature,
  checkupFeature,
  agentsFeature,
  providersFeature,
  installFeature,
];
