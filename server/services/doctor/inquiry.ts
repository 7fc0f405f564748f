import { readMemorySettings, type MemorySettings } from '@/server/hermes/memory-settings';
import type { Profile } from '@/server/hermes/profiles';
import { QUICK_CUES } from '@/server/rules/doctor/cues';
import { holds, matchFact, mayHold, parse, type Parsed } from '@/server/rules/meaning/fact';
import { findPassage, isChinese } from '@/server/rules/meaning/sentences';
import { isExact } from '@/server/rules/meaning/tokens';
import { writesOf, type TurnMessage, type Write } from '@/server/rules/doctor/turn';
import { toProblem } from '@/server/rules/errors';
import type { Context } from '../context';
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
  /** The entries that hold the fact. */
  holders: StoredText[];
  turns: PlacedTurn[];
  /** The texts sent to the memory tool that hold the fact, newest first. */
  writes: { turn: PlacedTurn; write: Write }[];
  /** Stands in for "none" when not every conversation could be read. */
  blindSpot?: Finding;
  isHeldBy: (text: Parsed) => boolean;
}

const CANDIDATES = 20;
const MAX_NEAR_MISSES = 3;

export async function openInquiry(ctx: Context, profile: Profile, fact: Parsed): Promise<Inquiry> {
  const { turns, blindSpot } = await findTurnsAbout(ctx, profile, fact);
  const translations = new Set(turns.flatMap((turn) => findTranslations(turn, fact)));
  const isHeldBy = (text: Parsed) => holds(text, fact) || translations.has(text.text);
  const stores = readStores(ctx, profile);
  const writes = turns
    .flatMap((turn) => turn.writes.toReversed().map((write) => ({ turn, write })))
    .filter(({ write }) => isHeldBy(parse(write.text)));
  const settings = readMemorySettings(profile, ctx.env);
  const holders = stores.entries.filter(isHeldBy);
  return { ctx, profile, fact, settings, stores, holders, turns, writes, blindSpot, isHeldBy };
}

/** Whether the fact is what the turn's request or claim was about, and not merely something else in it. */
export function isAbout({ subject, claim }: PlacedTurn, fact: Parsed): boolean {
  return findPassage(`${subject}\n${claim?.sentence ?? ''}`, fact) !== undefined;
}

/** Entries on the fact's subject that have another value. */
export function findNearMisses(profile: Profile, { entries }: Stores, fact: Parsed): Evidence[] {
  return entries
    .map((entry) => ({ entry, ...matchFact(entry, fact) }))
    .filter(({ relation }) => relation === 'near')
    .sort((a, b) => b.share - a.share)
    .slice(0, MAX_NEAR_MISSES)
    .map(({ entry, missing }) => ({ ...showEntry(profile, entry), missing }));
}

export function showEntry(profile: Profile, { text, target }: StoredText): Evidence {
  return { kind: 'entry', profile: profile.name, text, target };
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
    .filter(({ text, keys }) => isChinese(text) !== isChinese(turn.subject) && values.every(({ key }) => keys.has(key)))
    .map(({ text }) => text);
}
