import type { Feature } from '../feature';
import { eraseFromBatches } from '../checkup/room/erase-batches';
import { followUndo } from '../checkup/room/follow-undo';
import { seedDoctor } from '../demo/seed-doctor';

export const doctorFeature: Feature = { seedDemo: seedDoctor, erase: eraseFromBatches, afterUndo: followUndo };
