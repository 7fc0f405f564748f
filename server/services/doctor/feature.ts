import type { Feature } from '../feature';
import { eraseFromBatches } from '../room/erase-batches';
import { followUndo } from '../room/follow-undo';
import { seedDoctor } from './seed-demo';

export const doctorFeature: Feature = { seedDemo: seedDoctor, erase: eraseFromBatches, afterUndo: followUndo };
