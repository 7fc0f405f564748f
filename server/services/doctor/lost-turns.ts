import { readStores } from '@/server/hermes/memory-file';
import type { Profile } from '@/server/hermes/profiles';
import { findClaim } from '@/server/rules/doctor/claims';
import { CLAIM_CUES, QUICK_CUES, REQUEST_CUES } from '@/server/rules/doctor/cues';
import { draftEntry, type Draft } from '@/server/rules/doctor/draft';
import { findRequests } from '@/server/rules/doctor/requests';
import { factsLeftOut, factsOf, failureOf, type TurnMessage } from '@/server/rules/doctor/turn';
import { hasMeaning, MOST, parse, shareIn, type Parsed } from '@/server/rules/meaning/fact';
import { askWords } from '@/server/rules/meaning/words';
import type { Context, Resource } from '../context';
import { SOURCES } from '../sessions/sources';
import { newestFirst, placedWrites, TurnFinder, type MessageQuery, type PlacedTurn, type PlacedWrite } from './turns';

/** Something that a turn should have saved and did not. */
export interface Slip {
  /** The turn's id, with a number added if several of its calls failed. */
  id: string;
  turn: PlacedTurn;
  fact: Parsed;
  draft: Draft;
  /** The call that failed. An empty claim has none. */
  call?: PlacedWrite;
}

interface Scan extends Pick<TurnFinder, 'indexing' | 'truncated' | 'problems'> {
  turns: PlacedTurn[];
  stamp: string;
  /** When all of it was last read. */
  readAt: number;
}

const RECENT_CLAIMS = 40;
const MAX_CANDIDATES = 1000;
const NEWEST_CANDIDATES = 50;
const FULL_READ_INTERVAL_MS = 5 * 60_000;

const scans: Resource<Map<string, Scan>> = { open: () => new Map() };

/**
 * A profile's turns about memory. The Overview asks after every change, so they are kept until the conversations change.
 * In a home too large to read whole, each new message brings a look at the newest turns only.
 */
export async function scanMemoryTurns(ctx: Context, profile: Profile): Promise<Scan> {
  const stamp = SOURCES.map((source) => source.stamp(ctx, profile)).join();
  const last = ctx.use(scans).get(profile.path);
  if (last?.stamp === stamp) return last;

  const now = ctx.now().getTime();
  const base = last?.truncated && now - last.readAt < FULL_READ_INTERVAL_MS ? last : undefined;
  const finder = new TurnFinder(ctx, profile.name);
  const found = await findMemoryTurns(finder, base ? NEWEST_CANDIDATES : MAX_CANDIDATES);
  const turns = newestFirst([...(base?.turns ?? []), ...found]);
  const { indexing, truncated, problems } = finder;
  const scan = { turns, indexing, truncated, problems, stamp, readAt: base?.readAt ?? now };
  if (!indexing && problems.length === 0) ctx.use(scans).set(profile.path, scan);
  return scan;
}

/** The newest turns with a request, a claim or a call of the memory tool: `limit` of each at most. */
export function findMemoryTurns(finder: TurnFinder, limit: number): Promise<PlacedTurn[]> {
  const queries: MessageQuery[] = [
    { roles: ['memory'], limit },
    { roles: ['user'], all: [REQUEST_CUES], limit },
    { roles: ['assistant'], all: [CLAIM_CUES], limit },
  ];
  return finder.turns(queries, ({ message }) => isAboutMemory(message));
}

export function slipsOf(turn: PlacedTurn): Slip[] {
  const unsaved = turn.usedTool ? factsLeftOut : factsOf;
  const claimed = turn.claim && !turn.writes.some(failureOf) ? unsaved(turn) : [];
  if (claimed.length > 0) return claimed.map((text) => emptyClaim(turn, text));
  const attempts = placedWrites(turn).map((write) => ({ write, fact: parse(write.text) }));
  return attempts.flatMap(({ write, fact }, index) => {
    const wasRetried = attempts.slice(index + 1).some((later) => isRetry(later.fact, fact));
    if (!failureOf(write) || wasRetried || !hasMeaning(fact)) return [];
    const draft = write.isWholeEntry || turn.subject === '' ? write : draftEntry(turn.subject);
    const id = index === 0 ? turn.id : `${turn.id}-${index}`;
    return [{ id, turn, fact, draft: { text: draft.text, target: write.target }, call: write }];
  });
}

/** How often this turn's model has lately said that it saved something which is not in memory. */
export async function countEmptyClaims(ctx: Context, profile: Profile, turn: PlacedTurn): Promise<number> {
  const texts = readStores(profile).entries.map(({ text }) => text);
  const recent = await new TurnFinder(ctx, profile.name).turns(
    [{ roles: ['assistant'], all: [QUICK_CUES], limit: RECENT_CLAIMS }],
    ({ conversation, message }) => conversation.model === turn.conversation.model && isAboutMemory(message),
  );
  const empty = recent
    .flatMap(slipsOf)
    .filter(({ call, fact }) => !call && askWords({ statement: fact.text, texts })[0]?.relation !== 'holds');
  return new Set([turn.id, ...empty.map((slip) => slip.turn.id)]).size;
}

export function emptyClaim(turn: PlacedTurn, text: string): Slip {
  return { id: turn.id, turn, fact: parse(text), draft: draftEntry(text) };
}

/** Whether a later write is a second try at a refused one, which models shorten. */
function isRetry(later: Parsed, refused: Parsed): boolean {
  return shareIn(refused, later) >= MOST || shareIn(later, refused) >= MOST;
}

function isAboutMemory({ role, text, toolCalls }: TurnMessage): boolean {
  if (role === 'user') return findRequests(text).length > 0;
  return toolCalls.some(({ memory }) => memory) || findClaim(text, false) !== undefined;
}
