import type { Feature } from '../feature';

export const agentsFeature: Feature = {};
