import { findMoves, type Move, type PlaceChange } from '@/server/rules/memory/moves';
import type { Context } from '../../context';
import { listSwitches, loadSideEffects, type Switch } from '../actions/side-effects';
import { entriesOf } from './content';
import { listSteps, loadRuns, SHOWN, STEP, storeKey, type Step } from './revisions';

/** An entry that came into a store from another store, or from a side effect such as a skill. */
export interface Arrival extends Move<Step | Switch> {
  step: Step;
}

/** The actions that give up one copy of an entry because there is another. */
const MOVERS = ['move', 'make_room', 'undo', 'restore'];

/** What has moved into a store since one of its states, oldest first. To drop such an entry would undo half a move. */
export async function listArrivals(ctx: Context, since: Step): Promise<Arrival[]> {
  const database = await ctx.db();
  const { profilePath, target, sequence } = since;
  const later = await database.revision.findMany({
    where: { ...SHOWN, profilePath, target, sequence: { gt: sequence }, action: { not: null }, cause: { in: MOVERS } },
    orderBy: { sequence: 'asc' },
    select: { ...STEP, action: true },
  });
  const arrivals: Arrival[] = [];
  for (const { action, ...step } of later) {
    if (action === null) continue;
    const runs = await loadRuns(database, await listSteps(database, { action }));
    const changes: PlaceChange<Step | Switch>[] = runs.map(({ before, after }) => ({
      place: storeKey(after) === storeKey(step) ? step : after,
      before: entriesOf(before.content),
      after: entriesOf(after.content),
    }));
    const switchedOff = (await listSwitches(database, action)).filter(({ on }) => !on);
    for (const { effect, ...place } of await loadSideEffects(ctx, switchedOff)) {
      changes.push({ place, before: effect.holds, after: [] });
    }
    arrivals.push(...findMoves(changes).flatMap((move) => (move.to === step ? { ...move, step } : [])));
  }
  return arrivals;
}
