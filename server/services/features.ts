import { agentsFeature } from './agents/feature';
import { doctorFeature } from './doctor/feature';
import type { Feature } from './feature';
import { memoryFeature } from './memory/feature';
import { pendingFeature } from './pending/feature';
import { providersFeature } from './providers/feature';
import { sessionsFeature } from './sessions/feature';
import { updateFeature } from './install/feature';

export const FEATURES: readonly Feature[] = [
  memoryFeature,
  pendingFeature,
  sessionsFeature,
  doctorFeature,
  agentsFeature,
  providersFeature,
  updateFeature,
];
