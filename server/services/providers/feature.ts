import type { Feature } from '../feature';

export const providersFeature: Feature = {};
