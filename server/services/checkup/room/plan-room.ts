import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { listSkills } from '@/server/hermes/skills';
import { runOperations } from '@/server/rules/memory/batch';
import { countUsed, joinEntries } from '@/server/rules/memory/entries';
import { priceLimit, suggestLimit } from '@/server/rules/checkup/limit';
import { proposeMerges } from '@/server/rules/checkup/merges';
import { proposeSkills } from '@/server/rules/checkup/skills';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../../context';
import type { PlanInput, RoomPlan } from './schemas';

/** Proposes ways to free space in a store. Changes nothing. */
export function planRoom(ctx: Context, { target, operations, ...input }: PlanInput): RoomPlan {
  const profile = resolveProfile(ctx.home, input.profile);
  const { limit } = readMemorySettings(profile, ctx.env).stores[target];
  const entries = readEntries(profile, target);
  const written = runOperations(entries, { target, operations, batch: operations.length > 1 }, limit).entries;
  // An entry that the waiting write changes is spoken for.
  const free = entries.filter((entry) => written.includes(entry));
  const skillNames = listSkills(profile, ctx.env).map(({ name }) => name.toLowerCase());
  const release = readRelease(ctx);
  const usedAfter = countUsed(written);
  return {
    target,
    entries,
    used: countUsed(entries),
    usedAfter,
    limit,
    merges: proposeMerges(free, release).map((merge) => ({ id: proposalId('m', merge.entries), ...merge })),
    skills: proposeSkills(free, skillNames, release).map((skill) => ({ id: proposalId('s', [skill.entry]), ...skill })),
    skillNames,
    raise: priceLimit(written, limit, suggestLimit(usedAfter, limit)),
  };
}

/** Made from the entries, so that an id cannot come to mean another proposal when the file changes. */
function proposalId(prefix: string, entries: readonly string[]): string {
  return prefix + sha256(joinEntries(entries)).slice(0, 5);
}
