import { setImmediate as letOthersRun } from 'node:timers/promises';
import { resolveProfile } from '@/server/hermes/profiles';
import { sessionsOf } from '@/server/rules/sessions/lineage';
import { inBatches } from '@/server/rules/sessions/lists';
import type { Context } from '../../context';
import { readLineagesOf } from '../follow';
import { catchUpArchives } from '../indexing/progress';
import { allScopes } from '../scopes';
import { requireOwnSession } from './find-session';
import { changeSessions } from './marker';
import { createReader } from './reader';
import type { SessionInput } from './schemas';

const SESSIONS_PER_TRANSACTION = 50;

/** A session of our own, or the whole of a conversation that only the archive has. The index drops it when it next looks. */
export async function deleteSession(ctx: Context, input: SessionInput): Promise<{ id: string; messages: number }> {
  const profile = resolveProfile(ctx.home, input.profile);
  await catchUpArchives(allScopes(ctx, profile.name));
  return changeSessions(ctx, profile.key, async () => {
    const { id } = await requireOwnSession(ctx, profile, input.id);
    const archived = sessionsOf(await readLineagesOf(createReader(ctx, profile, 'pruned'), [id]));
    return { id, messages: await deleteForGood(ctx, profile.key, [id, ...archived.map((session) => session.id)]) };
  });
}

/** Leaves none of their text in the database's files. Counts the messages. */
export async function deleteForGood(ctx: Context, profilePath: string, ids: readonly string[]): Promise<number> {
  const database = await ctx.db();
  // Zeroes the freed pages, which would otherwise keep the text.
  await database.$queryRaw`PRAGMA secure_delete = ON`;
  let count = 0;
  for (const chunk of inBatches(ids, SESSIONS_PER_TRANSACTION)) {
    const session = { profilePath, id: { in: chunk } };
    const [messages] = await database.$transaction([
      database.agentMessage.deleteMany({ where: { session } }),
      database.agentSession.deleteMany({ where: session }),
    ]);
    count += messages.count;
    await letOthersRun();
  }
  // The log has them too. If a reader is in the way, later writes overwrite it.
  await database.$queryRaw`PRAGMA wal_checkpoint(TRUNCATE)`;
  return count;
}
