import { readMemoryBytes } from '@/server/hermes/memory-file';
import { listProfiles, type Profile } from '@/server/hermes/profiles';
import { takeOut, takeOutOfAll } from '@/server/rules/erase';
import { toProblem } from '@/server/rules/errors';
import { TARGETS, type Target } from '@/server/rules/targets';
import type { Context } from '../context';
import { entriesOf } from '../memory/history/content';
import { writeStore } from '../memory/write-store';
import type { EraseReport } from './schemas';

/** The live entries that hold the text, and what becomes of each. A file that cannot be written stops no erasure. */
export async function takeOutOfMemory(ctx: Context, text: string, write: boolean): Promise<EraseReport['entries']> {
  const found: EraseReport['entries'] = [];
  for (const profile of listProfiles(ctx.home)) {
    for (const target of TARGETS) {
      const holding = readEntries(profile, target).filter((entry) => entry.includes(text));
      if (holding.length === 0) continue;
      const writing = write
        ? writeStore(ctx, {
            profile,
            target,
            cause: 'edit',
            change: (state) => ({ entries: takeOutOfAll(state.entries(), text) }),
          })
        : undefined;
      const problem = await writing?.then(() => undefined, toProblem);
      const store = { profile: profile.name, target, done: write && !problem, problem };
      found.push(...holding.map((entry) => ({ ...store, after: takeOut(entry, text) })));
    }
  }
  return found;
}

function readEntries(profile: Profile, target: Target): string[] {
  try {
    return entriesOf(readMemoryBytes(profile, target));
  } catch {
    return [];
  }
}
