import { readStores } from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile } from '@/server/hermes/profiles';
import { QUICK_CUES } from '@/server/rules/doctor/cues';
import { factsOf, writesOf, type TurnMessage } from '@/server/rules/doctor/turn';
import { toProblem } from '@/server/rules/errors';
import { mayHold, parse, type Parsed } from '@/server/rules/meaning/fact';
import type { Judgement } from '@/server/rules/meaning/judge';
import { findMention } from '@/server/rules/meaning/passage';
import { isChinese } from '@/server/rules/meaning/sentences';
import { isExact } from '@/server/rules/meaning/tokens';
import { relateByWords } from '@/server/rules/meaning/words';
import type { Context } from '../context';
import { openJudge } from '../meaning/open-judge';
import { readEntryLives } from '../memory/history/entry-lives';
import type { ProfileInput } from '../schemas';
import { unknown, type Finding } from './findings';
import type { Stores } from './places';
import type { DiagnoseInput } from './schemas';
import { hasConversations, newestFirst, placedWrites, TurnFinder, type MessageQuery, type PlacedTurn } from './turns';

/** The profile that the doctor looks at. */
export type Patient = ReturnType<typeof openPatient>;
/** One question about it, with what several of the checks need. */
export type Inquiry = Awaited<ReturnType<typeof openInquiry>>;

const CANDIDATES = 20;

export function openPatient(ctx: Context, input: ProfileInput) {
  const profile = resolveProfile(ctx.home, input.profile);
  return { ctx, profile, settings: readMemorySettings(profile, ctx.env) };
}

export async function openInquiry(ctx: Context, input: DiagnoseInput) {
  const patient = openPatient(ctx, input);
  const { profile, settings } = patient;
  const [fact, statement] = [parse(input.fact), input.fact];
  const judge = await openJudge(ctx);
  const { turns, blindSpot } = await findTurnsAbout(patient, fact);
  const translations = new Set(turns.flatMap((turn) => findTranslations(turn, fact)));
  const stores = readStores(profile);
  const [judgements = []] = await judge.ask([{ statement, texts: textsOf(stores.entries), kind: 'query' }]);
  const judged = withEntries(stores, [
    ...[...translations].map((text): Judgement => ({ text, clause: text, relation: 'holds', closeness: 1 })),
    ...judgements.filter(({ text }) => !translations.has(text)),
  ]);
  const holders = judged.filter(({ relation }) => relation === 'holds');

  const isHeldBy = ({ text }: { text: string }) =>
    translations.has(text) || relateByWords(text, statement, 'query').relation === 'holds';
  async function holding<Item extends { text: string }>(items: readonly Item[]): Promise<Item[]> {
    const shown = items.filter(isHeldBy);
    if (shown.length > 0 || holders.length > 0 || items.length === 0) return shown;
    const [[best] = []] = await judge.ask([{ statement, texts: textsOf(items), kind: 'survey' }]);
    return items.filter(({ text }) => best?.relation === 'holds' && best.text === text);
  }
  const writes = await holding(turns.flatMap((turn) => placedWrites(turn).toReversed()));
  const lives = readEntryLives(ctx, profile);
  // If history cannot be read, only the checks that need it fail.
  await Promise.allSettled([lives]);
  return {
    ...patient,
    askProvider: input.askProvider,
    fact,
    judge,
    stores,
    turns,
    lives,
    /** The entries that come near the fact, as the judge ordered them. */
    judged,
    /** Those that hold it. */
    holders,
    /** Those of the holders whose store is turned on. */
    readable: holders.filter(({ target }) => settings.stores[target].enabled),
    /** The texts sent to the memory tool that hold the fact, newest first. */
    writes,
    /** Stands in for "none" when not every conversation could be read. */
    blindSpot,
    /** By its words, or as the translation that the model saved. */
    isHeldBy,
    /** The same, and failing that by the judge. */
    holding,
  };
}

export function textsOf(items: readonly { text: string }[]): string[] {
  return items.map(({ text }) => text);
}

/** Whether the fact is what the turn's request or claim was about, and not merely something else in it. */
export function isAbout({ subject, claim }: PlacedTurn, fact: Parsed): boolean {
  return findMention(`${subject}\n${claim?.sentence ?? ''}`, fact) !== undefined;
}

export function withEntries({ entries }: Stores, judgements: readonly Judgement[]) {
  return judgements.flatMap((judgement) =>
    entries.filter(({ text }) => text === judgement.text).map((entry) => ({ ...entry, ...judgement })),
  );
}

/** Only an entry that says otherwise may be offered for replacing. */
export function contradicting<Entry extends Judgement>(judged: readonly Entry[]): Entry[] {
  return judged.filter(({ relation }) => relation === 'contradicts');
}

async function findTurnsAbout({ ctx, profile }: Patient, fact: Parsed) {
  const finder = new TurnFinder(ctx, profile.name);
  const about = { about: fact.text, limit: CANDIDATES };
  const mayMention = ({ message }: { message: TurnMessage }) =>
    [message, ...writesOf(message)].some(({ text }) => mayHold(parse(text).keys, fact));
  try {
    const spoken: MessageQuery = { ...about, roles: ['user', 'assistant'] };
    const best = await finder.turns([{ ...about, roles: ['memory'] }, spoken], mayMention);
    // The cues keep one request from being drowned by a hundred passing mentions.
    const cued = finder.truncated ? await finder.turns([{ ...spoken, all: [QUICK_CUES] }], mayMention) : [];
    const isBlind = !hasConversations(ctx, profile);
    return { turns: newestFirst([...best, ...cued]), blindSpot: findBlindSpot(finder, isBlind) };
  } catch (error) {
    return { turns: [], blindSpot: unknown(toProblem(error)) };
  }
}

function findBlindSpot({ problems: [problem], indexing }: TurnFinder, isBlind: boolean): Finding | undefined {
  if (isBlind) return { status: 'unknown', code: 'no_conversations' };
  if (problem) return unknown(problem);
  return indexing ? { status: 'unknown', code: 'still_indexing' } : undefined;
}

/** Asked in Chinese, a model often saves in English. What it saved in answer to this very fact is the fact. */
function findTranslations(turn: PlacedTurn, fact: Parsed): string[] {
  if (turn.writes.length === 0 || !isAbout(turn, fact) || factsOf(turn).length !== 1) return [];
  const values = fact.tokens.filter((token) => isExact(token) && /^[ -~]+$/.test(token.text));
  return textsOf(turn.writes).filter(
    (text) => isChinese(text) !== isChinese(turn.subject) && values.every(({ key }) => parse(text).keys.has(key)),
  );
}
