import type { ProviderName } from '@/server/rules/providers/names';
import { openByteRover } from './byterover';
import { openHindsight } from './hindsight';
import { openHolographic } from './holographic';
import { openHoncho } from './honcho';
import { openMem0 } from './mem0';
import { openOpenViking } from './openviking';
import { openRetainDb } from './retaindb';
import type { Site } from './site';
import { openSupermemory } from './supermemory';
import type { Provider } from './types';

export const PROVIDERS: Record<ProviderName, (site: Site) => Provider> = {
  holographic: openHolographic,
  honcho: openHoncho,
  hindsight: openHindsight,
  mem0: openMem0,
  supermemory: openSupermemory,
  openviking: openOpenViking,
  retaindb: openRetainDb,
  byterover: openByteRover,
};
