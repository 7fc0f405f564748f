import type { Rewrite } from '@/server/rules/rewrite-text';
import { loadErasures, redact } from '@/server/storage/erasures';
import type { Context } from '../../context';

/** Blanks every text that the owner has erased. Undefined when there is none, which spares a pass over the databases. */
export async function loadRedaction(ctx: Context): Promise<Rewrite | undefined> {
  const erasures = await loadErasures(await ctx.db());
  return erasures.length === 0 ? undefined : (text) => redact(text, erasures);
}
