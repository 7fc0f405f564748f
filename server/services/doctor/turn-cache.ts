import type { Profile } from '@/server/hermes/profiles';
import type { Problem } from '@/server/rules/errors';
import type { Context, Resource } from '../context';
import { SOURCES } from '../sessions/sources';
import { findMemoryTurns } from './lost-turns';
import { newestFirst, TurnFinder, type PlacedTurn } from './turns';

export interface TurnScan {
  turns: PlacedTurn[];
  indexing: boolean;
  truncated: boolean;
  problems: Problem[];
}

interface Kept extends TurnScan {
  stamp: string;
  /** When all of it was last read. */
  readAt: number;
}

const MAX_CANDIDATES = 1000;
const NEWEST_CANDIDATES = 50;
const FULL_READ_INTERVAL_MS = 5 * 60_000;

const kept: Resource<Map<string, Kept>> = { open: () => new Map() };

/**
 * A profile's turns about memory. The Overview asks after every change, so they are kept until the conversations change.
 * In a home too large to read whole, each new message brings a look at the newest turns only.
 */
export async function scanMemoryTurns(ctx: Context, profile: Profile): Promise<TurnScan> {
  const stamp = SOURCES.map((source) => source.stamp(ctx, profile)).join();
  const last = ctx.use(kept).get(profile.path);
  if (last?.stamp === stamp) return last;

  const now = ctx.now().getTime();
  const base = last?.truncated && now - last.readAt < FULL_READ_INTERVAL_MS ? last : undefined;
  const finder = new TurnFinder(ctx, profile.name);
  const found = await findMemoryTurns(finder, base ? NEWEST_CANDIDATES : MAX_CANDIDATES);
  const turns = newestFirst(new Map([...(base?.turns ?? []), ...found].map((turn) => [turn.id, turn])));
  const { indexing, truncated, problems } = finder;
  const scan = { turns, indexing, truncated, problems, stamp, readAt: base?.readAt ?? now };
  if (!indexing && problems.length === 0) ctx.use(kept).set(profile.path, scan);
  return scan;
}
