import type { Feature } from '../feature';
import { eraseFromBatches } from './room/erase-batches';
import { loadBatchEffect, ROOM_EFFECT } from './room/side-effects';

export const checkupFeature: Feature = { erase: eraseFromBatches, sideEffects: { [ROOM_EFFECT]: loadBatchEffect } };
