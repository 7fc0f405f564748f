import { encodeEntries } from '@/server/hermes/memory-file';
import { resolveProfile } from '@/server/hermes/profiles';
import { diffEntries, without } from '@/server/rules/memory/changes';
import { dedupe } from '@/server/rules/memory/entries';
import type { Revision } from '@/server/storage/generated/client';
import type { Context } from '../../context';
import { holdHistory } from '../actions/hold-history';
import { performAction } from '../actions/perform-action';
import { loadSideEffects, type Switch } from '../actions/side-effects';
import { listArrivals } from './arrivals';
import { loadUnblanker } from './blanks';
import { entriesOf } from './content';
import { describeChange } from './describe-change';
import { findStore, liveEntries, loadRevision, requireStore, storeKey, type Store } from './revisions';
import { describeRewind, restorable, rewind } from './rewind';
import type { HistoryWrite, RevisionDetail, RevisionInput } from './schemas';

interface RestorePlan {
  bytes: Uint8Array;
  /** Entries that had been moved in since, and go back to where they came from. */
  returns: (Store & { entries: string[] })[];
  switches: Switch[];
  toSkills: string[];
  leftOut: string[];
}

export async function showRevision(ctx: Context, input: RevisionInput): Promise<RevisionDetail> {
  const profile = resolveProfile(ctx.home, input.profile);
  const row = await loadRevision(await ctx.db(), profile, input.id);
  const revision = await describeChange(ctx, row);
  const { bytes, returns, toSkills, leftOut } = await planRestore(ctx, row);
  return {
    revision,
    entries: entriesOf(row.content),
    restoreChanges: diffEntries(liveEntries({ profile, target: revision.target }), entriesOf(bytes)),
    restoreAlso: returns.map((store) => ({
      profile: store.profile.name,
      target: store.target,
      changes: without(store.entries, liveEntries(store)).map((after) => ({ after })),
    })),
    toSkills,
    leftOut,
  };
}

/** Puts back a whole state, even one over today's limit: whatever was overwritten can be restored. */
export function restoreRevision(ctx: Context, input: RevisionInput): Promise<HistoryWrite> {
  const profile = resolveProfile(ctx.home, input.profile);
  return holdHistory(ctx, async (ctx) => {
    const row = await loadRevision(await ctx.db(), profile, input.id);
    const { bytes, returns, switches, toSkills, leftOut } = await planRestore(ctx, row);
    const others = returns.map(({ entries, ...other }) => ({
      ...rewind(other, (state) => encodeEntries(dedupe([...state.entries(), ...entries]))),
      alwaysRecord: true,
    }));
    const stores = [rewind(requireStore(ctx, row), () => bytes), ...others] as const;
    const [written, ...also] = await performAction(ctx, { profile, cause: 'restore', stores, switches });
    return { ...describeRewind(written), also: also.map(describeRewind), toSkills, leftOut };
  });
}

async function planRestore(ctx: Context, row: Revision): Promise<RestorePlan> {
  const store = requireStore(ctx, row);
  const unblank = await loadUnblanker(ctx, [store]);
  const recorded = entriesOf(row.content);
  const intact = restorable(row);
  const wanted = intact ? recorded : recorded.flatMap((entry) => unblank.entry(entry));
  const leaving = new Set(without(liveEntries(store), wanted));

  const returns = new Map<string, RestorePlan['returns'][number]>();
  const switches = new Map<string, Switch>();
  const toSkills: string[] = [];
  const homeless: string[] = [];
  for (const { entry, from } of await listArrivals(ctx, row)) {
    const entries = unblank.entry(entry).filter((text) => leaving.delete(text));
    if (entries.length === 0) continue;
    if ('kind' in from) {
      switches.set(`${from.kind}:${from.subject}`, { ...from, on: true });
      toSkills.push(...entries);
      continue;
    }
    const source = findStore(ctx, from);
    const earlier = returns.get(storeKey(from))?.entries ?? [];
    if (source) returns.set(storeKey(from), { ...source, entries: [...earlier, ...entries] });
    else homeless.push(...entries);
  }
  return {
    bytes: intact && homeless.length === 0 ? intact : encodeEntries(dedupe([...wanted, ...homeless])),
    returns: [...returns.values()],
    switches: (await loadSideEffects(ctx, [...switches.values()])).filter(({ effect }) => !effect.isOn),
    toSkills,
    leftOut: intact ? [] : recorded.filter((entry) => unblank.entry(entry).length === 0),
  };
}
