import type { Feature } from '../feature';

export const sessionsFeature: Feature = {};
