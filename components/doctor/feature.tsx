import type { PageFeature } from '../shell/feature';

export const doctorFeature: PageFeature = {};
