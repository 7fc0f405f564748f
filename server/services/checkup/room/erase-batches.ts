import { rewriteHomeFile } from '@/server/hermes/rewrite-files';
import type { Context } from '../../context';
import type { Eraser } from '../../eraser';
import { skillsOf } from './side-effects';

export async function eraseFromBatches(ctx: Context, eraser: Eraser): Promise<void> {
  const database = await ctx.db();
  for (const batch of await database.roomBatch.findMany()) {
    const erased = skillsOf(batch).map((skill) => ({
      ...skill,
      content: rewriteHomeFile('skills/SKILL.md', skill.content, eraser.blank),
    }));
    const skills = JSON.stringify(erased);
    if (skills === batch.skills) continue;
    eraser.changed('skill');
    if (!eraser.dryRun) await database.roomBatch.updateMany({ where: { id: batch.id }, data: { skills } });
  }
}
