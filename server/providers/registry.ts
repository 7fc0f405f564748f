import type { ProviderName } from '@/server/rules/providers/names';
import { openByteRover } from './byterover';
import { openHindsight } from './hindsight';
import { openHolographic } from './holographic';
import { openHoncho } from './honcho';
import { openMem0 } from './mem0';
import { openOpenViking } from './openviking';
import { openRetainDb } from './retaindb';
import { openSupermemory } from './supermemory';
import type { OpenProvider } from './types';

export const PROVIDERS: Record<ProviderName, OpenProvider> = {
  holographic: openHolographic,
  honcho: openHoncho,
  hindsight: openHindsight,
  mem0: openMem0,
  supermemory: openSupermemory,
  openviking: openOpenViking,
  retaindb: openRetainDb,
  byterover: openByteRover,
};
