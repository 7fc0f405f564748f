import fs from 'node:fs';
import { errnoOf } from './fs-errors';

const HELD = ['EPERM', 'EACCES', 'EBUSY'];
/** Under two seconds in all. The caller may hold a lock, for which Hermes on Windows waits only ten. */
const PAUSES_MS = [10, 20, 40, 80, 150, 300, 500, 800];

/** Windows refuses a rename while a virus scanner, an indexer or a reader has either file open, so there it waits. */
export function rename(from: string, to: string): void {
  for (const pause of process.platform === 'win32' ? PAUSES_MS : []) {
    try {
      return fs.renameSync(from, to);
    } catch (error) {
      if (!HELD.includes(errnoOf(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  fs.renameSync(from, to);
}
