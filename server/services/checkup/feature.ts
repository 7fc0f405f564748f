import type { Feature } from '../feature';
import { ROOM_EFFECT } from '../skills/batch-skills';
import { eraseFromBatches } from './room/erase-batches';
import { loadBatchEffect } from './room/side-effects';

export const checkupFeature: Feature = { erase: eraseFromBatches, sideEffects: { [ROOM_EFFECT]: loadBatchEffect } };
