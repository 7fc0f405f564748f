import { readEntries } from '@/server/hermes/memory-file';
import { resolveProfile } from '@/server/hermes/profiles';
import { applyBatch, rethrowPlainly, type BatchOutcome } from '@/server/rules/memory/batch';
import { without } from '@/server/rules/memory/changes';
import { dedupe } from '@/server/rules/memory/entries';
import { locateEntry } from '@/server/rules/memory/operation';
import type { Context } from '../../context';
import { performAction } from '../actions/perform-action';
import type { Store } from '../history/revisions';
import { assertDistinct, type StoreChange, type StoreState } from '../write-store';
import type { TransferInput, TransferResult } from './schemas';

/** Copies or moves entries. */
export async function transferEntries(ctx: Context, input: TransferInput): Promise<TransferResult> {
  const from = { profile: resolveProfile(ctx.home, input.profile), target: input.target };
  const to = { profile: resolveProfile(ctx.home, input.toProfile), target: input.toTarget };
  const source = readEntries(from.profile, from.target);
  const aim = input.exact ? 'matched_entry' : 'old_text';
  const entries = dedupe(input.entries.map((text) => locateEntry(source, { action: 'remove', [aim]: text })));
  assertDistinct([from, to]);
  const arrival = takeIn(to, entries, input.move);
  const departure = {
    ...from,
    change(state: StoreState) {
      const current = state.entries();
      // One that the agent has changed meanwhile would be moved in its old wording.
      for (const matched_entry of entries) locateEntry(current, { action: 'remove', matched_entry });
      return { entries: without(current, entries) };
    },
  };
  const stores = input.move ? ([arrival, departure] as const) : ([arrival] as const);
  const [arrived] = await performAction(ctx, { profile: from.profile, cause: input.move ? 'move' : 'copy', stores });
  const added = arrived.outcome.steps.filter((step) => step.after !== undefined).length;
  return { entries, added, removed: input.move ? entries.length : 0, revision: arrived.revision };
}

/** The destination's part. That of a move is recorded even if it has the entries already, as it now has the only copies. */
export function takeIn(store: Store, entries: readonly string[], isMove: boolean): StoreChange<BatchOutcome> {
  const { target } = store;
  const operations = entries.map((content) => ({ action: 'add' as const, content }));
  return {
    ...store,
    alwaysRecord: isMove,
    change(state) {
      try {
        return applyBatch(state.entries(), { target, operations, batch: true }, { ...state, role: 'owner' });
      } catch (error) {
        return rethrowPlainly(target, error);
      }
    },
  };
}
