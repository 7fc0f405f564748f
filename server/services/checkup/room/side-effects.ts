import path from 'node:path';
import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings, STORE_KEYS } from '@/server/hermes/memory-settings';
import {
  assertCanCreateSkill,
  isSkillUnchanged,
  listSkills,
  readSkill,
  skillPath,
  type NewSkill,
} from '@/server/hermes/skills';
import { SKILL_FILE } from '@/server/rules/skills/names';
import type { Target } from '@/server/rules/targets';
import { ERASED_MARK } from '@/server/storage/erasures';
import { readBatchSkills } from '@/server/storage/json-columns';
import type { Context } from '../../context';
import type { SideEffect } from '../../feature';
import { erasedEntry } from '../../memory/history/blanks';
import { findProfileOf } from '../../memory/history/revisions';
import { writeConfigValues } from '../../settings/write-config';
import { writeBatchSkills } from '../../skills/batch-skills';
import { settleChanges } from '../../skills/settle-changes';

/** What a batch does outside the memory files: its skills and its limit. Whatever was changed since the batch stays. */
export async function loadBatchEffect(ctx: Context, id: number): Promise<SideEffect | undefined> {
  const database = await ctx.db();
  const batch = await database.roomBatch.findUnique({ where: { id } });
  const profile = batch && findProfileOf(ctx, batch.profilePath);
  if (!batch || !profile) return undefined;
  const target = batch.target as Target;
  const skills = readBatchSkills(batch.skills);

  const missingSkills = () => {
    const existing = skills.length > 0 ? listSkills(profile, ctx.env) : [];
    const isThere = (skill: NewSkill) =>
      existing.some((other) => other.name === skill.name && readSkill(other)?.body.includes(entryOf(skill)));
    const missing = skills.filter((skill) => !isThere(skill));
    for (const skill of missing) {
      if (skill.content.includes(ERASED_MARK)) throw erasedEntry(entryOf(skill));
      assertCanCreateSkill(profile, skill, existing);
    }
    return missing;
  };
  const write = (chosen: NewSkill[], side: 'before' | 'after') => {
    const edits = chosen.map((skill) => {
      const folder = path.dirname(skillPath(profile, skill));
      return { skill: skill.name, folder, file: SKILL_FILE, [side]: Buffer.from(skill.content) };
    });
    return writeBatchSkills(ctx, profile, id, edits);
  };
  const swapLimit = async (from: number | null, to: number | null) => {
    if (to === null || readMemorySettings(profile, ctx.env).stores[target].limit !== from) return;
    await writeConfigValues(ctx, profile, { [STORE_KEYS[target].limit]: to });
  };

  return {
    isOn: batch.undoneAt === null,
    holds: skills.map(entryOf),
    check: (on) => void (on && missingSkills()),
    async create() {
      await write(missingSkills(), 'after');
      await swapLimit(batch.limitBefore, batch.limitAfter);
    },
    async finish(on) {
      if (!on) {
        // A skill whose entry is not back in the file is its last copy.
        const entries = readEntries(profile, target);
        await settleChanges(ctx, profile);
        const spare = skills.filter((skill) => entries.includes(entryOf(skill)) && isSkillUnchanged(profile, skill));
        await write(spare, 'before');
        await swapLimit(batch.limitAfter, batch.limitBefore);
      }
      await database.roomBatch.updateMany({ where: { id }, data: { undoneAt: on ? null : ctx.now() } });
    },
  };
}

function entryOf({ content }: NewSkill): string {
  const endOfFrontMatter = '\n---\n\n';
  return content.slice(content.indexOf(endOfFrontMatter) + endOfFrontMatter.length, -1);
}
