import { purgeFreedPages } from '@/server/storage/database';
import { describeErasure, loadErasures, redact } from '@/server/storage/erasures';
import type { Context } from '../context';
import type { Holder } from '../feature';
import { FEATURES } from '../features';
import type { EraseInput, EraseReport } from './schemas';

/** Removes a text's bytes from all that we store, for good, and says where Hermes still holds it. */
export async function eraseText(ctx: Context, { text, dryRun }: EraseInput): Promise<EraseReport> {
  const database = await ctx.db();
  // Noted first, so that nothing can store the text again behind our back.
  if (!dryRun && redact(text, await loadErasures(database)) === text) {
    await database.erasure.create({ data: { ...describeErasure(text), createdAt: ctx.now() } });
  }
  let erased = 0;
  const holders: Holder[] = [];
  for (const feature of FEATURES) {
    holders.push(...((await feature.findHolders?.(ctx, text)) ?? []));
    erased += (await feature.erase?.(ctx, text, dryRun)) ?? 0;
  }
  if (!dryRun) await purgeFreedPages(database, ctx.dataDirectory);
  return { erased, holders };
}
