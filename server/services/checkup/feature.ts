import { rewriteHomeFile } from '@/server/hermes/rewrite-files';
import { readBatchSkills } from '@/server/storage/json-columns';
import type { Feature } from '../feature';
import { ROOM_EFFECT } from '../skills/batch-skills';
import { loadBatchEffect } from './room/side-effects';

export const checkupFeature: Feature = {
  sideEffects: { [ROOM_EFFECT]: loadBatchEffect },
  async erase(ctx, eraser) {
    const database = await ctx.db();
    for (const batch of await database.roomBatch.findMany()) {
      const erased = readBatchSkills(batch.skills).map((skill) => ({
        ...skill,
        content: rewriteHomeFile('skills/SKILL.md', skill.content, eraser.blank),
      }));
      const skills = JSON.stringify(erased);
      if (skills === batch.skills) continue;
      eraser.changed('skill');
      if (!eraser.dryRun) await database.roomBatch.updateMany({ where: { id: batch.id }, data: { skills } });
    }
  },
};
