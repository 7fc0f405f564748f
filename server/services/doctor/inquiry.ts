import { readMemorySettings, type MemorySettings } from '@/server/hermes/memory-settings';
import type { Profile } from '@/server/hermes/profiles';
import { QUICK_CUES } from '@/server/rules/doctor/cues';
import { factsOf, writesOf, type TurnMessage, type Write } from '@/server/rules/doctor/turn';
import { toProblem } from '@/server/rules/errors';
import { mayHold, parse, type Parsed } from '@/server/rules/meaning/fact';
import type { Judgement } from '@/server/rules/meaning/judge';
import { findMention } from '@/server/rules/meaning/passage';
import { isChinese } from '@/server/rules/meaning/sentences';
import { isExact } from '@/server/rules/meaning/tokens';
import { relateByWords } from '@/server/rules/meaning/words';
import type { Context } from '../context';
import type { OpenJudge } from '../meaning/open-judge';
import { unknown, type Finding } from './findings';
import { readStores, type StoredText, type Stores } from './places';
import type { Evidence } from './schemas';
import { hasConversations, newestFirst, TurnFinder, type MessageQuery, type PlacedTurn } from './turns';

/** One question to the doctor, with what several of its checks need. */
export interface Inquiry {
  ctx: Context;
  profile: Profile;
  fact: Parsed;
  settings: MemorySettings;
  stores: Stores;
  /** The entries that come near the fact, as the judge ordered them. */
  judged: JudgedEntry[];
  /** Those that hold it. */
  holders: JudgedEntry[];
  turns: PlacedTurn[];
  /** The texts sent to the memory tool that hold the fact, newest first. */
  writes: { turn: PlacedTurn; write: Write }[];
  /** Stands in for "none" when not every conversation could be read. */
  blindSpot?: Finding;
  /** By its words, or as the translation that the model saved. */
  isHeldBy: (text: { text: string }) => boolean;
  /** The same, and failing that by the judge. */
  holding: <Item extends { text: string }>(items: readonly Item[]) => Promise<Item[]>;
}

export type JudgedEntry = StoredText & Judgement;

const CANDIDATES = 20;

export async function openInquiry(ctx: Context, profile: Profile, fact: Parsed, judge: OpenJudge): Promise<Inquiry> {
  const { turns, blindSpot } = await findTurnsAbout(ctx, profile, fact);
  const translations = new Set(turns.flatMap((turn) => findTranslations(turn, fact)));
  const isHeldBy = ({ text }: { text: string }) =>
    translations.has(text) || relateByWords(text, fact.text, 'query').relation === 'holds';
  const stores = readStores(ctx, profile);
  const texts = stores.entries.map(({ text }) => text);
  const [judgements = []] = await judge.ask([{ statement: fact.text, texts, kind: 'query' }]);
  const translated = [...translations].map((text): Judgement => ({
    text,
    clause: text,
    relation: 'holds',
    closeness: 1,
  }));
  const judged = withEntries(stores, [...translated, ...judgements.filter(({ text }) => !translations.has(text))]);
  const holders = judged.filter(({ relation }) => relation === 'holds');
  const holding: Inquiry['holding'] = async (items) => {
    const shown = items.filter(isHeldBy);
    if (shown.length > 0 || holders.length > 0 || items.length === 0) return shown;
    const [[best] = []] = await judge.ask([
      { statement: fact.text, texts: items.map(({ text }) => text), kind: 'survey' },
    ]);
    return items.filter(({ text }) => best?.relation === 'holds' && best.text === text);
  };
  const writes = await holding(
    turns.flatMap((turn) => turn.writes.toReversed().map((write) => ({ turn, write, text: write.text }))),
  );
  const settings = readMemorySettings(profile, ctx.env);
  return { ctx, profile, fact, settings, stores, judged, holders, turns, writes, blindSpot, isHeldBy, holding };
}

/** Whether the fact is what the turn's request or claim was about, and not merely something else in it. */
export function isAbout({ subject, claim }: PlacedTurn, fact: Parsed): boolean {
  return findMention(`${subject}\n${claim?.sentence ?? ''}`, fact) !== undefined;
}

export function withEntries({ entries }: Stores, judgements: readonly Judgement[]): JudgedEntry[] {
  return judgements.flatMap((judgement) =>
    entries.filter(({ text }) => text === judgement.text).map((entry) => ({ ...entry, ...judgement })),
  );
}

/** Only an entry that says otherwise may be offered for replacing. */
export function showContradicting(profile: Profile, judged: readonly JudgedEntry[]): Evidence[] {
  return judged.filter(({ relation }) => relation === 'contradicts').map((entry) => showEntry(profile, entry));
}

export function showEntry(profile: Profile, { text, target, clause }: StoredText & { clause?: string }): Evidence {
  return { kind: 'entry', profile: profile.name, text, target, clause };
}

async function findTurnsAbout(ctx: Context, profile: Profile, fact: Parsed) {
  const finder = new TurnFinder(ctx, profile.name);
  const about = { about: fact.text, limit: CANDIDATES };
  const mayMention = ({ message }: { message: TurnMessage }) =>
    [message, ...writesOf(message)].some(({ text }) => mayHold(parse(text).keys, fact));
  try {
    const spoken: MessageQuery = { ...about, roles: ['user', 'assistant'] };
    const best = await finder.turns([{ ...about, roles: ['memory'] }, spoken], mayMention);
    // The cues keep one request from being drowned by a hundred passing mentions.
    const cued = finder.truncated ? await finder.turns([{ ...spoken, all: [QUICK_CUES] }], mayMention) : [];
    const turns = newestFirst(new Map([...best, ...cued].map((turn) => [turn.id, turn])));
    return { turns, blindSpot: findBlindSpot(ctx, profile, finder) };
  } catch (error) {
    return { turns: [], blindSpot: unknown(toProblem(error)) };
  }
}

function findBlindSpot(ctx: Context, profile: Profile, { problems: [problem], indexing }: TurnFinder) {
  if (!hasConversations(ctx, profile)) return { status: 'unknown', code: 'no_conversations' } satisfies Finding;
  if (problem) return unknown(problem);
  return indexing ? ({ status: 'unknown', code: 'still_indexing' } satisfies Finding) : undefined;
}

/** Asked in Chinese, a model often saves in English. What it saved in answer to this very fact is the fact. */
function findTranslations(turn: PlacedTurn, fact: Parsed): string[] {
  if (turn.writes.length === 0 || !isAbout(turn, fact)) return [];
  const values = fact.tokens.filter((token) => isExact(token) && /^[ -~]+$/.test(token.text));
  return turn.writes
    .map(({ text }) => parse(text))
    .filter(
      ({ text, keys }) =>
        isChinese(text) !== isChinese(turn.subject) &&
        factsOf(turn).length === 1 &&
        values.every(({ key }) => keys.has(key)),
    )
    .map(({ text }) => text);
}
