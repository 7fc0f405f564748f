import { readStores } from '@/server/hermes/memory-file';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { factsLeftOut, factsOf, failureOf } from '@/server/rules/doctor/turn';
import { lacksValue } from '@/server/rules/meaning/exact';
import { indexByKeys, parse } from '@/server/rules/meaning/fact';
import type { Judgement } from '@/server/rules/meaning/judge';
import { isChinese } from '@/server/rules/meaning/sentences';
import { askWords, relateByWords } from '@/server/rules/meaning/words';
import { without } from '@/server/rules/memory/changes';
import { loadErasures, redact } from '@/server/storage/erasures';
import type { Context } from '../context';
import { openJudge, type OpenJudge } from '../meaning/open-judge';
import { readEntryLives } from '../memory/history/entry-lives';
import { briefError } from './checks/in-conversations';
import { quoteCall, quoteExchange, show } from './findings';
import { contradicting, textsOf, withEntries } from './inquiry';
import { emptyClaim, scanMemoryTurns, slipsOf, type Slip } from './lost-turns';
import { openSkills, parseAllEntries, readQueued, readRejected, type Stores } from './places';
import type { LostInput, LostList } from './schemas';
import type { PlacedTurn } from './turns';

/** The slips that lost one fact, newest first. */
type LostGroup = [Judged, ...Judged[]];
type Judged = Slip & { judgements: Judgement[] };

/** A model looks at this many of the newest facts. Words look at all. */
const MAX_JUDGED = 20;
const CLOSE = 0.6;
const RELATED_SHARE = 0.5;

/** The claims and failed writes whose fact is nowhere, each once, newest first. */
export async function listLost(ctx: Context, input: LostInput): Promise<LostList> {
  const profile = resolveProfile(ctx.home, input.profile);
  const { groups, stores, scan, judge } = await findLost(ctx, profile);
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
    problems: [...scan.problems, ...stores.problems.slice(0, 1)],
    ...judge.report(),
  };
}

export async function findLost(ctx: Context, profile: Profile) {
  const scan = await scanMemoryTurns(ctx, profile);
  const stores = readStores(profile);
  const slips = scan.turns.flatMap(slipsOf);
  const groups: LostGroup[] = [];
  const judge = await openJudge(ctx);
  // While a memory file cannot be read, nothing can be said to be missing from it.
  if (slips.length === 0 || stores.problems.length > 0) return { groups, stores, scan, judge };

  const unaccounted = slips.filter(await openAccounts(ctx, profile, stores, scan.turns));
  for (const slip of joinByTurn(await missingFromMemory(judge, textsOf(stores.entries), unaccounted))) {
    const group = groups.find(([first]) => isSameFact(first, slip));
    if (group) group.push(slip);
    else groups.push([slip]);
  }
  return { groups, stores, scan, judge };
}

/** The list favours being right, so a fact that an entry may hold is left off it. */
async function missingFromMemory(judge: OpenJudge, texts: string[], slips: readonly Slip[]): Promise<Judged[]> {
  const questions = slips.map(({ fact }) => ({ statement: fact.text, texts, kind: 'rewrite' as const }));
  const answers = [...(await judge.ask(questions.slice(0, MAX_JUDGED))), ...questions.slice(MAX_JUDGED).map(askWords)];
  const isByWords = (at: number) => at >= MAX_JUDGED || judge.report().judge === 'words';
  return slips.flatMap((slip, at) => {
    const judgements = answers[at] ?? [];
    const { relation, text: closest = '', closeness = 0 } = judgements[0] ?? {};
    const isOtherLanguage = (text: string) => isChinese(text) !== isChinese(slip.fact.text);
    // Words cannot read another language, and a model reads it less well. A call that failed needs no reading.
    const isForeign = isByWords(at)
      ? texts.length > 0 && texts.every(isOtherLanguage)
      : relation === 'neither' && isOtherLanguage(closest) && closeness >= CLOSE;
    const mayBeHeld =
      (relation === 'unsure' && !isByWords(at)) ||
      ((relation === 'unsure' || isForeign) && !lacksValue(slip.fact.text, texts));
    return relation === 'holds' || (!slip.call && mayBeHeld) ? [] : { ...slip, judgements };
  });
}

/** What one claim lost is one item. */
function joinByTurn(slips: readonly Judged[]): Judged[] {
  const joined = new Map<string, Judged>();
  for (const slip of slips) {
    const earlier = joined.get(slip.id);
    const both = earlier && emptyClaim(slip.turn, `${earlier.fact.text}\n${slip.fact.text}`);
    joined.set(slip.id, { ...(both ?? slip), judgements: [...(earlier?.judgements ?? []), ...slip.judgements] });
  }
  return [...joined.values()];
}

function isSameFact({ fact: a }: Slip, { fact: b }: Slip): boolean {
  return relateByWords(a.text, b.text).relation === 'holds' || relateByWords(b.text, a.text).relation === 'holds';
}

/** Gives a test for a fact that is in no file or queue, and never was. One that was has been removed, rejected or moved. */
async function openAccounts(ctx: Context, profile: Profile, stores: Stores, turns: readonly PlacedTurn[]) {
  const elsewhere = textsOf([
    ...(await readEntryLives(ctx, profile)).filter(({ left }) => left),
    ...turns.flatMap(({ writes }) => writes.filter((write) => !failureOf(write))),
    ...readQueued(profile, stores),
    ...(await readRejected(ctx, profile, stores)),
  ]);
  // The model may have saved a repeated request in other words, or in another language.
  const answered = turns
    .filter(({ writes }) => writes.length > 0 && !writes.some(failureOf))
    .flatMap((turn) => without(factsOf(turn), factsLeftOut(turn)));
  const findSharing = indexByKeys([...parseAllEntries(ctx), ...[...elsewhere, ...answered].map(parse)]);
  const isCovered = (fact: Slip['fact']) =>
    findSharing(fact, RELATED_SHARE).some(({ text }) => relateByWords(text, fact.text, 'query').relation === 'holds');
  const findSkills = openSkills(ctx, profile);
  const erasures = await loadErasures(await ctx.db());
  return ({ fact }: Slip) =>
    redact(fact.text, erasures) === fact.text && !isCovered(fact) && findSkills(fact).length === 0;
}

function describe(profile: Profile, stores: Stores, group: LostGroup): LostList['items'][number] {
  const [{ id, turn, draft, call, judgements }] = group;
  return {
    id,
    kind: (call && failureOf(call)) ?? 'claimed_not_saved',
    draft: draft.text,
    target: draft.target,
    at: turn.opening.at ?? undefined,
    times: new Set(group.map((slip) => slip.turn.id)).size,
    error: call?.outcome === 'refused' ? briefError(call) : undefined,
    excerpt: call ? quoteExchange(turn).toSpliced(1, 0, quoteCall(call)) : quoteExchange(turn),
    nearMisses: show('entry', profile, contradicting(withEntries(stores, judgements))),
  };
}
