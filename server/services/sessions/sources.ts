import { archiveSource } from './archive/source';
import { hermesSource } from './hermes-source';
import { ownSessions } from './recorded/source';
import type { SessionSource } from './source';

/** Every place that holds conversations. If two have a session of one id, the earlier one's is opened. */
export const SOURCES: readonly SessionSource[] = [hermesSource, ownSessions, archiveSource];
