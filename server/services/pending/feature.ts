import type { Feature } from '../feature';

export const pendingFeature: Feature = {};
