import type { PageFeature } from '../shell/feature';

export const agentsFeature: PageFeature = {};
