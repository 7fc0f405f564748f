import { resolveProfile } from '@/server/hermes/profiles';
import type { Context } from '../../context';
import { requireLiveSession, requireOwnSession } from './find-session';
import { changeSessions } from './marker';
import { nowInSeconds, toSessionView } from './rows';
import type { SessionInput, SessionView } from './schemas';

/** Takes a session off the list of open chats. Resuming it, or a further message, opens it again. */
export async function endSession(ctx: Context, input: SessionInput): Promise<SessionView> {
  const profile = resolveProfile(ctx.home, input.profile);
  const { agentSession } = await ctx.db();
  return changeSessions(ctx, profile.key, async () => {
    const session = await requireOwnSession(ctx, profile, input.id);
    if (session.endedAt !== null || session.snapshot === null) return toSessionView(session);
    const data = { endedAt: nowInSeconds(ctx), endReason: 'agent_close' };
    return toSessionView(await agentSession.update({ where: { key: session.key }, data }));
  });
}

export async function resumeSession(ctx: Context, input: SessionInput): Promise<SessionView> {
  const profile = resolveProfile(ctx.home, input.profile);
  const { agentSession } = await ctx.db();
  return changeSessions(ctx, profile.key, async () => {
    const { key } = await requireLiveSession(ctx, profile, input.id);
    const data = { endedAt: null, endReason: null, lastActiveAt: nowInSeconds(ctx) };
    return toSessionView(await agentSession.update({ where: { key }, data }));
  });
}
