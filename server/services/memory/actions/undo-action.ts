import { encodeEntries } from '@/server/hermes/memory-file';
import type { Profile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { revertChange, without } from '@/server/rules/memory/changes';
import { countUsed, dedupe } from '@/server/rules/memory/entries';
import { findMoves } from '@/server/rules/memory/moves';
import { shortUsage } from '@/server/rules/memory/usage';
import type { Database } from '@/server/storage/database';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../../context';
import { listArrivals } from '../history/arrivals';
import { loadUnblanker, type Unblanker } from '../history/blanks';
import { entriesOf } from '../history/content';
import { filterStanding, listSteps, loadRuns, requireStore, storeKey, type Run, type Step } from '../history/revisions';
import { describeRewind, restorable, rewind, type Rewind } from '../history/rewind';
import type { StoreWrite } from '../history/schemas';
import type { StoreState } from '../write-store';
import { performAction } from './perform-action';
import { listSwitches, loadSideEffects, type Switch } from './side-effects';

/** All that an action did, or a part of it that can stand alone. */
export interface ActionParts {
  steps: readonly Step[];
  switches: readonly Switch[];
}

interface Reversal {
  runs: Run[];
  /** Entries that stay, because a later move gave up its other copy of them. */
  relied: string[];
  /** Entries that this undo takes out of another store, and that must therefore be in this one. */
  owed: string[];
  unblank: Unblanker;
}

export async function loadAction(database: Database, action: string): Promise<ActionParts> {
  return { steps: await listSteps(database, { action }), switches: await listSwitches(database, action) };
}

/** Takes back, as one action, whichever parts are still in force. History must be held. */
export async function undoAction(
  ctx: Context,
  profile: Profile,
  parts: ActionParts,
  force = false,
): Promise<StoreWrite[]> {
  const database = await ctx.db();
  const runs = await loadRuns(database, await filterStanding(database, parts.steps));
  const effects = (await loadSideEffects(ctx, parts.switches)).filter(({ effect, on }) => effect.isOn === on);
  const lastStates = [...new Map(runs.map(({ after }) => [storeKey(after), after])).values()];
  const written = lastStates.map((state) => requireStore(ctx, state));
  const unblank = await loadUnblanker(ctx, written);
  const movesBack = findMoves(
    runs.map(({ before, after }) => ({
      place: storeKey(after),
      before: entriesOf(after.content),
      after: entriesOf(before.content),
    })),
  );

  const stores: Rewind[] = [];
  for (const last of lastStates) {
    const own = runs.filter(({ after }) => storeKey(after) === storeKey(last));
    const relied: string[] = [];
    for (const { entry, wasThere, step } of await listArrivals(ctx, last)) {
      if (wasThere && (await filterStanding(database, [step])).length > 0) relied.push(...unblank.entry(entry));
    }
    const owed = movesBack.flatMap(({ entry, to }) => (to === storeKey(last) ? unblank.entry(entry) : []));
    stores.push({
      ...rewind(requireStore(ctx, last), (state) => revert(state, { runs: own, relied, owed, unblank }, force)),
      alwaysRecord: true,
      undoes: own.flatMap(({ steps }) => steps.map(({ id }) => id)),
    });
  }
  const switches = effects.map(({ kind, subject, on }) => ({ kind, subject, on: !on }));
  return (await performAction(ctx, { profile, cause: 'undo', stores, switches })).map(describeRewind);
}

function revert(state: StoreState, { runs, relied, owed, unblank }: Reversal, force: boolean): Uint8Array {
  const [only] = runs;
  const isUntouched = runs.length === 1 && relied.length === 0 && only?.after.hash === sha256(state.bytes);
  const earlier = isUntouched && restorable(only.before);
  if (earlier) return earlier;

  const current = state.entries();
  const reverted = runs.reduceRight((entries, run) => {
    const { before, after } = unblank.change(entriesOf(run.before.content), entriesOf(run.after.content));
    return revertChange(before, without(after, without(relied, before)), entries);
  }, current);
  const entries = dedupe([...reverted, ...owed]);
  const [used, usedAfter, { limit }] = [countUsed(current), countUsed(entries), state];
  if (!force && usedAfter > Math.max(limit, used)) {
    const message = `Undoing this would put memory at ${shortUsage(usedAfter, limit)} chars. Make room first, or force it.`;
    throw new AppError('over_budget', message, { used, usedAfter, limit, over: usedAfter - limit });
  }
  return encodeEntries(entries);
}
