import type { PageFeature } from '../shell/feature';

export const settingsFeature: PageFeature = {};
