import type { Profile } from '@/server/hermes/profiles';
import { coverageBy, isRetry } from '@/server/rules/meaning/coverage';
import { CLAIM_CUES, QUICK_CUES, REQUEST_CUES } from '@/server/rules/doctor/cues';
import { findClaim } from '@/server/rules/doctor/claims';
import { draftEntry, type Draft } from '@/server/rules/doctor/draft';
import { hasMeaning, parse, type Parsed } from '@/server/rules/meaning/fact';
import { findRequests } from '@/server/rules/doctor/requests';
import { failureOf, type TurnMessage, type Write } from '@/server/rules/doctor/turn';
import type { Context } from '../context';
import { readStores } from './places';
import { TurnFinder, type MessageQuery, type PlacedTurn } from './turns';

/** Something that a turn should have saved and did not. */
export interface Slip {
  /** The turn's id, with a number added if the turn lost several things. */
  id: string;
  turn: PlacedTurn;
  fact: Parsed;
  draft: Draft;
  /** The call that failed. An empty claim has none. */
  call?: Write;
}

const RECENT_CLAIMS = 40;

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
  if (turn.claim && !turn.usedTool) {
    const fact = parse(turn.subject);
    return hasMeaning(fact) ? [{ id: turn.id, turn, fact, draft: draftEntry(turn.subject) }] : [];
  }
  const attempts = turn.writes.map((write) => ({ write, fact: parse(write.text) }));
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
  const isCovered = coverageBy(readStores(ctx, profile).entries);
  const recent = await new TurnFinder(ctx, profile.name).turns(
    [{ roles: ['assistant'], all: [QUICK_CUES], limit: RECENT_CLAIMS }],
    ({ conversation, message }) => conversation.model === turn.conversation.model && isAboutMemory(message),
  );
  const empty = recent.flatMap(slipsOf).filter(({ call, fact }) => !call && !isCovered(fact));
  return new Set([turn.id, ...empty.map((slip) => slip.turn.id)]).size;
}

function isAboutMemory({ role, text, toolCalls }: TurnMessage): boolean {
  if (role === 'user') return findRequests(text).length > 0;
  return toolCalls.some(({ memory }) => memory) || findClaim(text, false) !== undefined;
}
