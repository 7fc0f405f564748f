import type { Profile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import type { AgentSession } from '@/server/storage/generated/client';
import type { Context } from '../../context';
import { hermesSource } from '../sources';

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
  const message = `There is no session '${shown}' in profile '${profile.name}'.`;
  throw new AppError('session_not_found', message, { id: shown, profile: profile.name });
}

export async function hermesSessionIds(ctx: Context, profile: Profile, among?: string[]): Promise<Set<string>> {
  if (hermesSource.stamp(ctx, profile) === undefined) return new Set();
  using reader = await hermesSource.open(ctx, profile);
  return new Set((await reader.sessions(among)).map(({ id }) => id));
}
