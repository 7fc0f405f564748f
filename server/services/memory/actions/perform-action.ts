import { randomUUID } from 'node:crypto';
import type { Profile } from '@/server/hermes/profiles';
import type { Context } from '../../context';
import { writeStores, type AllWritten, type StoreChange } from '../write-store';
import { holdHistory } from './hold-history';
import { noteClosed, noteOpen } from './journal';
import { settleAction } from './settle-action';
import { loadSideEffects, type Switch } from './side-effects';

export interface Action<Changes> {
  profile: Profile;
  /** Shown in history: "move", "import" and so on. */
  cause: string;
  stores: Changes;
  switches?: readonly Switch[];
}

/**
 * Changes several memory files, and what goes with them, as one change in history: all of it or none, through a kill too.
 * Copies are made before the files are written, and nothing is removed until all of them are.
 */
export function performAction<const Changes extends readonly StoreChange[]>(
  ctx: Context,
  { profile, cause, stores, switches = [] }: Action<Changes>,
): Promise<AllWritten<Changes>> {
  return holdHistory(ctx, async (ctx) => {
    if (stores.length === 1 && switches.length === 0) return writeStores(ctx, stores, { cause });
    const effects = await loadSideEffects(ctx, switches);
    for (const { effect, on } of effects) effect.check(on);

    const action = randomUUID();
    noteOpen(ctx, { action, profileKey: profile.key, writesStores: stores.length > 0 });
    let written: AllWritten<Changes>;
    try {
      const data = switches.map(({ kind, subject, on }) => ({ action, kind, subject, on }));
      await (await ctx.db()).actionEffect.createMany({ data });
      for (const { effect, on } of effects) if (on) await effect.create();
      written = await writeStores(ctx, stores, { cause, action });
    } catch (error) {
      // If this fails too, the next holder of history tries again.
      await settleAction(ctx, action).catch(() => undefined);
      throw error;
    }
    for (const { effect, on } of effects) await effect.finish(on);
    noteClosed(ctx, action);
    return written;
  });
}
