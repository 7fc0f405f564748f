import type { PageFeature } from '../shell/feature';

export const updateFeature: PageFeature = {};
