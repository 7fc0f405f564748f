import { readMemorySettings, STORE_KEYS } from '@/server/hermes/memory-settings';
import type { Profile } from '@/server/hermes/profiles';
import { createSkill, listSkills, readSkill, removeSkillIfUnchanged, type NewSkill } from '@/server/hermes/skills';
import type { Target } from '@/server/rules/targets';
import type { RoomBatch } from '@/server/storage/generated/client';
import { readBatchSkills } from '@/server/storage/json-columns';
import type { Context } from '../../context';
import { writeConfigValues } from '../../settings/write-config';

// What a batch does outside the memory file, and so outside history: its skills and its limit.

export function skillsOf(batch: Pick<RoomBatch, 'skills'>): NewSkill[] {
  return readBatchSkills(batch.skills);
}

export async function setLimit(ctx: Context, profile: Profile, target: Target, limit: number): Promise<void> {
  await writeConfigValues(ctx, profile, { [STORE_KEYS[target].limit]: limit });
}

/** Only for when the batch's entries are in the file. Whatever was changed since the batch stays. */
export async function takeBack(ctx: Context, profile: Profile, batch: RoomBatch): Promise<void> {
  for (const skill of skillsOf(batch)) removeSkillIfUnchanged(profile, skill);
  await swapLimit(ctx, profile, batch, batch.limitAfter, batch.limitBefore);
}

/** For an undo that is itself undone: the entries have left the file again, so they need their skills. */
export async function putBack(ctx: Context, profile: Profile, batch: RoomBatch): Promise<void> {
  const names = new Set(listSkills(profile, ctx.env).map(({ name }) => name));
  for (const skill of skillsOf(batch)) if (!names.has(skill.name)) createSkill(profile, ctx.env, skill);
  await swapLimit(ctx, profile, batch, batch.limitBefore, batch.limitAfter);
}

export function findKeptSkills(ctx: Context, profile: Profile, batch: RoomBatch): string[] {
  const present = listSkills(profile, ctx.env).filter(readSkill);
  return skillsOf(batch).flatMap(({ name }) => (present.some((skill) => skill.name === name) ? name : []));
}

async function swapLimit(ctx: Context, profile: Profile, batch: RoomBatch, from: number | null, to: number | null) {
  const target = batch.target as Target;
  if (to !== null && readMemorySettings(profile, ctx.env).stores[target].limit === from) {
    await setLimit(ctx, profile, target, to);
  }
}
