import type { Feature } from '../feature';
import { eraseFromBatches } from './room/erase-batches';
import { followUndo } from './room/follow-undo';

export const checkupFeature: Feature = { erase: eraseFromBatches, afterUndo: followUndo };
