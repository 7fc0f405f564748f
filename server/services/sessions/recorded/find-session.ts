import type { Profile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import type { AgentSession } from '@/server/storage/generated/client';
import type { Context } from '../../context';
import { hermesSource } from '../hermes-source';

/** Hermes's own word for the end of a session that `/new` replaced. */
export const RENEWED = 'session_reset';

export async function findOwnSession(ctx: Context, profile: Profile, id: string): Promise<AgentSession | null> {
  return (await ctx.db()).agentSession.findUnique({ where: { profilePath_id: { profilePath: profile.key, id } } });
}

export async function requireOwnSession(ctx: Context, profile: Profile, id: string): Promise<AgentSession> {
  const session = await findOwnSession(ctx, profile, id);
  if (session && (session.archiveState ?? 'pruned') === 'pruned') return session;
  const shown = truncate(id, 80);
  if ((await hermesSessionIds(ctx, profile, [id]).catch(() => undefined))?.has(id)) {
    const message = `Session '${shown}' is Hermes's own, which memdesk only reads. Type /new in that chat to renew it, or delete it in Hermes.`;
    throw new AppError('session_read_only', message, { id: shown });
  }
  throw new AppError('session_not_found', `There is no session '${shown}' in profile '${profile.name}'.`, {
    id: shown,
    profile: profile.name,
  });
}

/** A session that its agent merely closed can go on. One that was renewed or imported cannot. */
export async function requireLiveSession(ctx: Context, profile: Profile, id: string): Promise<AgentSession> {
  const session = await requireOwnSession(ctx, profile, id);
  if (session.snapshot !== null && session.endReason !== RENEWED) return session;
  const { agentSession } = await ctx.db();
  const next = await agentSession.findFirst({
    where: { profilePath: profile.key, parentId: id, snapshot: { not: null } },
  });
  const advice = next ? `Go on in '${next.id}', which followed it.` : 'Start a new one.';
  throw new AppError('session_ended', `Session '${id}' has ended. ${advice}`, { id, next: next?.id });
}

export async function hermesSessionIds(ctx: Context, profile: Profile, among?: string[]): Promise<Set<string>> {
  if (hermesSource.stamp(ctx, profile) === undefined) return new Set();
  const reader = await hermesSource.open(ctx, profile);
  try {
    return new Set((await reader.sessions(among)).map(({ id }) => id));
  } finally {
    reader.close();
  }
}
