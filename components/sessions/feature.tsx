import type { PageFeature } from '../shell/feature';

export const sessionsFeature: PageFeature = {};
