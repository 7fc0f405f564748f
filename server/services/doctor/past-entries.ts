import type { Profile } from '@/server/hermes/profiles';
import { TARGETS, type Target } from '@/server/rules/targets';
import type { Context } from '../context';
import { entriesOf } from '../memory/history/content';
import { observeProfile } from '../memory/history/observe-store';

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
const REWINDS = ['undo', 'restore', 'rollback'];

/** Every entry in the profile's recent history, with the changes that brought it and took it away. */
export async function readEntryLives(ctx: Context, profile: Profile): Promise<EntryLife[]> {
  await observeProfile(ctx, profile);
  const database = await ctx.db();
  const lives: EntryLife[] = [];
  for (const target of TARGETS) {
    const where = { profilePath: profile.key, target, tempFile: null };
    const rows = await database.revision.findMany({ where, orderBy: { sequence: 'desc' }, take: MAX_REVISIONS });
    const byText = new Map<string, EntryLife>();
    let present = new Set<string>();
    rows.reverse().forEach(({ id, createdAt, actorKind, actorName, content, ...row }, index) => {
      // Where history was cut off, its first state stands for all before it.
      const cause = index === 0 ? 'baseline' : row.cause;
      const change = { id, at: createdAt.toISOString(), actorKind, actorName: actorName ?? undefined, cause };
      const entries = new Set(entriesOf(content));
      for (const text of new Set([...present, ...entries])) {
        const earlier = byText.get(text);
        if (earlier && !entries.has(text)) earlier.left = change;
        if (present.has(text)) continue;
        // Putting an entry back does not make someone its author.
        byText.set(text, { target, text, appeared: earlier && REWINDS.includes(cause) ? earlier.appeared : change });
      }
      present = entries;
    });
    lives.push(...byText.values());
  }
  return lives;
}
