import { listProfiles, resolveProfile, type Profile } from '@/server/hermes/profiles';
import { failureOf } from '@/server/rules/doctor/turn';
import { coverageBy, isSameFact } from '@/server/rules/meaning/coverage';
import { parse } from '@/server/rules/meaning/fact';
import { loadErasures, redact } from '@/server/storage/erasures';
import type { Context } from '../context';
import { briefError } from './checks/in-conversations';
import { findNearMisses } from './inquiry';
import { slipsOf, type Slip } from './lost-turns';
import { readEntryLives } from './past-entries';
import { openSkills, readQueued, readRejected, readStores, type Stores } from './places';
import type { LostInput, LostList } from './schemas';
import { scanMemoryTurns } from './turn-cache';
import { quote, quoteExchange, type PlacedTurn } from './turns';

/** The slips that lost one fact, newest first. */
export type LostGroup = [Slip, ...Slip[]];

/** The claims and failed writes whose fact is nowhere, each once, newest first. */
export async function listLost(ctx: Context, input: LostInput): Promise<LostList> {
  const profile = resolveProfile(ctx.home, input.profile);
  const { groups, stores, scan } = await findLost(ctx, profile);
  const marks = await (await ctx.db()).lostDismissal.findMany({ where: { profilePath: profile.key } });
  const savedById = new Map(marks.map(({ turnId, saved }) => [turnId, saved]));
  const unsaved = groups.filter((group) => !group.some(({ id }) => savedById.get(id)));
  const isDismissed = (group: LostGroup) => group.some(({ id }) => savedById.has(id));
  return {
    items: unsaved
      .filter((group) => isDismissed(group) === input.dismissed)
      .map((group) => describe(profile, stores, group)),
    dismissed: unsaved.filter(isDismissed).length,
    indexing: scan.indexing,
    truncated: scan.truncated,
    problems: [...scan.problems, ...(stores.problem ? [stores.problem] : [])],
  };
}

export async function findLost(ctx: Context, profile: Profile) {
  const scan = await scanMemoryTurns(ctx, profile);
  const { turns } = scan;
  const stores = readStores(ctx, profile);
  const slips = turns.flatMap(slipsOf);
  const groups: LostGroup[] = [];
  // While a memory file cannot be read, nothing can be said to be missing from it.
  if (slips.length === 0 || stores.problem) return { groups, stores, scan };

  const isAccountedFor = await openAccounts(ctx, profile, stores, turns);
  for (const slip of slips.filter((candidate) => !isAccountedFor(candidate))) {
    const group = groups.find(([first]) => isSameFact(first.fact, slip.fact));
    if (group) group.push(slip);
    else groups.push([slip]);
  }
  return { groups, stores, scan };
}

/** A fact is accounted for if it is in a file or a queue, or ever was: it was then removed, rejected or moved. */
async function openAccounts(ctx: Context, profile: Profile, stores: Stores, turns: readonly PlacedTurn[]) {
  const lives = await readEntryLives(ctx, profile);
  const written = turns.flatMap(({ writes }) => writes.filter((write) => !failureOf(write)));
  const texts = [
    ...listProfiles(ctx.home).flatMap((each) => readStores(ctx, each).entries),
    ...readQueued(profile, stores),
    ...(await readRejected(ctx, profile, stores)),
    ...[...lives.filter(({ left }) => left), ...written].map(({ text }) => parse(text)),
  ];
  // The model may have saved a repeated request in other words, or in another language.
  const answered = turns.filter(({ writes }) => writes.length > 0 && !writes.some(failureOf));
  const requests = answered.map(({ subject }) => parse(subject));
  const isCovered = coverageBy([...texts, ...requests]);
  const findSkills = openSkills(ctx, profile);
  const erasures = await loadErasures(await ctx.db());
  return ({ fact }: Slip) =>
    redact(fact.text, erasures) !== fact.text || isCovered(fact) || findSkills(fact).length > 0;
}

function describe(profile: Profile, stores: Stores, group: LostGroup): LostList['items'][number] {
  const [{ id, turn, fact, draft, call }] = group;
  const sent = call ? [quote(turn.conversation, 'call', call.message, call.text)] : [];
  const [asked, ...claimed] = quoteExchange(turn);
  return {
    id,
    kind: (call && failureOf(call)) ?? 'claimed_not_saved',
    draft: draft.text,
    target: draft.target,
    at: turn.opening.at ?? undefined,
    times: new Set(group.map((slip) => slip.turn.id)).size,
    error: call?.outcome === 'refused' ? briefError(call) : undefined,
    excerpt: [...(asked ? [asked] : []), ...sent, ...claimed],
    nearMisses: findNearMisses(profile, stores, fact),
  };
}
