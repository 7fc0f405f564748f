import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Profile } from '@/server/hermes/profiles';
import { findRequests } from '@/server/rules/doctor/requests';
import { opensTurn, readTurn, startOfTurn, type Turn, type TurnMessage, type Write } from '@/server/rules/doctor/turn';
import type { Problem } from '@/server/rules/errors';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../context';
import { findMessages } from '../sessions/find-messages';
import { readTranscript } from '../sessions/read-transcript';
import type { Conversation } from '../sessions/schemas';
import { SOURCES } from '../sessions/sources';

export type MessageQuery = Omit<Parameters<typeof findMessages>[1], 'profile'>;
type Found = Awaited<ReturnType<typeof findMessages>>['found'][number];

export interface PlacedTurn extends Turn {
  /** Stays the same when compaction copies the turn's rows. */
  id: string;
  conversation: Conversation;
}

export type PlacedWrite = Write & { turn: PlacedTurn };

const NEIGHBOURS = 6;
const TURNS_BETWEEN_PAUSES = 50;
/** Long enough to index an ordinary home. A very large one is answered as "still indexing". */
const INDEX_PATIENCE_MS = 8000;

/** Reads one profile's conversations for one request, and notes whatever kept it from seeing all of them. */
export class TurnFinder {
  indexing = false;
  truncated = false;
  problems: Problem[] = [];
  private readonly deadline = performance.now() + INDEX_PATIENCE_MS;
  private readonly transcripts = new Map<string, readonly TurnMessage[]>();

  constructor(
    private readonly ctx: Context,
    private readonly profile: string,
  ) {}

  async messages(query: MessageQuery): Promise<Found[]> {
    const input = { profile: this.profile, ...query };
    const { found, total, indexing, problems } = await findMessages(this.ctx, input, this.deadline - performance.now());
    this.indexing ||= indexing;
    this.truncated ||= total > (query.limit ?? total);
    this.problems = problems.map(({ code, message, details }) => ({ code, message, details }));
    return found;
  }

  /** The turns of the messages that match the queries and pass `keep`, each once, newest first. */
  async turns(queries: readonly MessageQuery[], keep: MessageQuery['keep']): Promise<PlacedTurn[]> {
    const turns = new Map<string, PlacedTurn>();
    for (const query of queries) {
      const kept = await this.messages({ ...query, keep, before: NEIGHBOURS, after: NEIGHBOURS });
      for (const [place, found] of kept.entries()) {
        if (place % TURNS_BETWEEN_PAUSES === 0) await letOthersRun();
        // "Remember that" has none of the fact's words, so it is reached from the turn before.
        const next = query.about === undefined ? undefined : found.after.find(opensTurn);
        const anchors = next && findRequests(next.text).length > 0 ? [found.message, next] : [found.message];
        for (const anchor of anchors) {
          const { id, messages, index } = await this.locate(found, anchor);
          if (turns.get(id)?.subject) continue;
          turns.set(id, { ...readTurn(messages, index), id, conversation: found.conversation });
        }
      }
    }
    return newestFirst([...turns.values()]);
  }

  /** The id of the anchor's turn, and the anchor's place among messages that hold all of that turn. */
  private async locate({ conversation, message, before, after }: Found, anchor: TurnMessage) {
    const window: TurnMessage[] = [...before, message, ...after];
    const place = window.indexOf(anchor);
    const seesStart = before.length < NEIGHBOURS || window.slice(0, place + 1).some(opensTurn);
    const seesEnd = after.length < NEIGHBOURS || window.slice(place + 1).some(opensTurn);
    // A call anywhere in a long turn makes its claim true, so such a turn is read whole.
    const whole = seesStart && seesEnd ? window : await this.transcript(conversation);
    const placeInWhole = whole.findIndex(({ id }) => id === anchor.id);
    const [messages, index] = placeInWhole < 0 ? [window, place] : [whole, placeInWhole];
    const opening = messages[startOfTurn(messages, index)] ?? anchor;
    const name = [conversation.store, conversation.sessionId, opening.at, opening.text].join('\0');
    return { id: sha256(name).slice(0, 8), messages, index };
  }

  private async transcript({ store, sessionId }: Conversation): Promise<readonly TurnMessage[]> {
    const key = `${store}\0${sessionId}`;
    const messages =
      this.transcripts.get(key) ?? (await readTranscript(this.ctx, { profile: this.profile, id: sessionId })).messages;
    this.transcripts.set(key, messages);
    return messages;
  }
}

/** Of two readings of one turn, the later counts. */
export function newestFirst(turns: readonly PlacedTurn[]): PlacedTurn[] {
  const byId = new Map(turns.map((turn) => [turn.id, turn]));
  return [...byId.values()].sort((a, b) => (b.opening.at ?? '').localeCompare(a.opening.at ?? ''));
}

export function placedWrites(turn: PlacedTurn): PlacedWrite[] {
  return turn.writes.map((write) => ({ ...write, turn }));
}

export function hasConversations(ctx: Context, profile: Profile): boolean {
  return SOURCES.some((source) => source.stamp(ctx, profile) !== undefined);
}
