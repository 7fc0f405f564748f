import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Profile } from '@/server/hermes/profiles';
import { TARGETS, type Target } from '@/server/rules/targets';
import type { Context } from '../../context';
import { entriesOf } from './content';
import { observeProfile } from './observe-store';

export interface Change {
  id: number;
  at: string;
  actorKind: string;
  actorName?: string;
  cause: string;
}

/** One entry's latest stay in a file. */
export interface EntryLife {
  target: Target;
  text: string;
  appeared: Change;
  left?: Change;
}

const MAX_REVISIONS = 2000;
const PAGE = { rows: 200, bytes: 1_000_000 };
const REWINDS = ['undo', 'restore', 'rollback'];

/** Every entry in the profile's recent history, with the changes that brought it and took it away. */
export async function readEntryLives(ctx: Context, profile: Profile): Promise<EntryLife[]> {
  await observeProfile(ctx, profile);
  const lives: EntryLife[] = [];
  for (const target of TARGETS) {
    const byText = new Map<string, EntryLife>();
    let present: Set<string> | undefined;
    for await (const { id, createdAt, actorKind, actorName, content, ...row } of readRevisions(ctx, profile, target)) {
      // Where history was cut off, its first state stands for all before it.
      const cause = present ? row.cause : 'baseline';
      const change = { id, at: createdAt.toISOString(), actorKind, actorName: actorName ?? undefined, cause };
      const entries = new Set(entriesOf(content));
      for (const text of present ?? []) {
        const life = entries.has(text) ? undefined : byText.get(text);
        if (life) life.left = change;
      }
      for (const piece of entries) {
        if (present?.has(piece)) continue;
        const earlier = byText.get(piece);
        // A copy, since a piece of a string keeps all of it alive.
        const text = earlier?.text ?? structuredClone(piece);
        // Putting an entry back does not make someone its author.
        byText.set(text, { target, text, appeared: earlier && REWINDS.includes(cause) ? earlier.appeared : change });
      }
      present = entries;
    }
    for (const life of byText.values()) lives.push(life);
  }
  return lives;
}

/** Oldest first, and a few megabytes at a time, since each holds a whole file. */
async function* readRevisions(ctx: Context, profile: Profile, target: Target) {
  const { revision } = await ctx.db();
  const where = { profilePath: profile.key, target, tempFile: null };
  const latest = await revision.findMany({
    where,
    orderBy: { sequence: 'desc' },
    take: MAX_REVISIONS,
    select: { id: true },
  });
  const ids = latest.map(({ id }) => id).reverse();
  for (let size = 1; ids.length > 0; await letOthersRun()) {
    const rows = await revision.findMany({ where: { id: { in: ids.splice(0, size) } }, orderBy: { sequence: 'asc' } });
    yield* rows;
    const largest = Math.max(1, ...rows.map(({ content }) => content.length));
    size = Math.min(size * 4, PAGE.rows, Math.ceil(PAGE.bytes / largest));
  }
}
