import type { Feature } from '../feature';

export const doctorFeature: Feature = {};
