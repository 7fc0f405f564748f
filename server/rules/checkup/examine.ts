import type { Judge } from '../meaning/judge';
import { findExpired } from './expired';
import { FINDING_KINDS, type Entry, type Finding } from './finding';
import { findMisfiled, userTest } from './misfiled';
import { findPairs } from './pairs';
import { findSecret } from './secrets';
import { findTaskLog } from './task-log';

/** Every pair is compared, and a store at Hermes's limit has some tens of entries. */
const MAX_COMPARED = 300;

/** What is wrong with each of `asked`, alone or beside the other entries. */
export async function examine(judge: Judge, entries: readonly Entry[], now: Date, asked = entries): Promise<Finding[]> {
  const isUser = userTest(entries);
  const found = await findPairs(judge, entries.slice(-MAX_COMPARED), asked.slice(-MAX_COMPARED));
  for (const entry of asked) {
    // An entry that should go need not be moved first.
    const alone = [findTaskLog(entry), findExpired(entry, now), findMisfiled(entry, isUser)];
    const best = alone.find((finding) => finding?.isSure) ?? alone.find(Boolean);
    found.push(...[await findSecret(entry), best].filter((finding) => finding !== undefined));
  }
  return found.sort((a, b) => FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind));
}
