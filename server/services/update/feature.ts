import type { Feature } from '../feature';

export const updateFeature: Feature = {};
