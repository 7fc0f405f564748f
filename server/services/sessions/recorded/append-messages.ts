import { resolveProfile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { MAX_MESSAGES_PER_SESSION } from '@/server/rules/sessions/agent-limits';
import { parseMessages } from '@/server/rules/sessions/incoming-message';
import { groupDigits } from '@/server/rules/text';
import type { Context } from '../../context';
import { requireLiveSession } from './find-session';
import { insertMessages } from './insert-messages';
import { changeSessions } from './marker';
import { loadScrub, nowInSeconds, toMessageRow } from './rows';
import type { Appended, SessionInput } from './schemas';

/** Readers take messages that agree in text and time for a compaction's copies, so no two get the same time. */
const TICK_SECONDS = 0.001;

/** All of the messages, or none. */
export async function appendMessages(ctx: Context, input: SessionInput & Record<string, unknown>): Promise<Appended> {
  const profile = resolveProfile(ctx.home, input.profile);
  const messages = parseMessages(input);
  const database = await ctx.db();
  return changeSessions(ctx, profile.key, async () => {
    const { key, id, ...session } = await requireLiveSession(ctx, profile, input.id);
    const messageCount = session.messageCount + messages.length;
    if (messageCount > MAX_MESSAGES_PER_SESSION) {
      const limit = groupDigits(MAX_MESSAGES_PER_SESSION);
      throw new AppError('session_full', `A session holds at most ${limit} messages. Start a new one.`, { limit });
    }
    const scrub = await loadScrub(ctx);
    const start = Math.max(nowInSeconds(ctx), session.lastActiveAt ?? 0);
    const rows = messages.map((message, index) =>
      toMessageRow({ ...message, timestamp: message.timestamp ?? start + index * TICK_SECONDS }, scrub),
    );
    const lastActiveAt = start + rows.length * TICK_SECONDS;
    const data = { messageCount, version: { increment: 1 }, lastActiveAt, endedAt: null, endReason: null };
    const [, inserted] = await database.$transaction([
      database.agentSession.updateMany({ where: { key }, data }),
      insertMessages(database, { profilePath: profile.key, id }, rows),
    ]);
    return { id, messageIds: inserted.map((row) => Number(row.id)).sort((a, b) => a - b), messageCount };
  });
}
