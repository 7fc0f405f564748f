import type { PageFeature } from '../shell/feature';

export const pendingFeature: PageFeature = {};
