import { resolveProfile } from '@/server/hermes/profiles';
import type { Context } from '../../context';
import { requireOwnSession } from './find-session';
import { changeSessions } from './marker';
import type { SessionInput } from './schemas';

/** Only a session of our own. The search index drops it when it next looks. */
export async function deleteSession(ctx: Context, input: SessionInput): Promise<{ id: string; messages: number }> {
  const profile = resolveProfile(ctx.home, input.profile);
  const database = await ctx.db();
  return changeSessions(ctx, profile.key, async () => {
    const { key, id } = await requireOwnSession(ctx, profile, input.id);
    // Zeroes the freed pages, which would otherwise keep the text.
    await database.$queryRaw`PRAGMA secure_delete = ON`;
    const [messages] = await database.$transaction([
      database.agentMessage.deleteMany({ where: { sessionKey: key } }),
      database.agentSession.delete({ where: { key } }),
    ]);
    // The log has them too. If a reader is in the way, later writes overwrite it.
    await database.$queryRaw`PRAGMA wal_checkpoint(TRUNCATE)`;
    return { id, messages: messages.count };
  });
}
