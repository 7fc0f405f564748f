import { ERASED_MARK } from '@/server/storage/erasures';
import type { Context } from '../../context';
import { skillsOf } from './side-effects';

export async function eraseFromBatches(ctx: Context, text: string, dryRun: boolean): Promise<number> {
  const database = await ctx.db();
  let count = 0;
  for (const batch of await database.roomBatch.findMany()) {
    const erased = skillsOf(batch).map(({ name, content }) => ({
      name: name.replaceAll(text, 'erased'),
      content: content.replaceAll(text, ERASED_MARK),
    }));
    const skills = JSON.stringify(erased);
    if (skills === batch.skills) continue;
    count++;
    if (!dryRun) await database.roomBatch.updateMany({ where: { id: batch.id }, data: { skills } });
  }
  return count;
}
