import type { PageFeature } from '../shell/feature';

export const providersFeature: PageFeature = {};
