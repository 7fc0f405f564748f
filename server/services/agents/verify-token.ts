import { findProfile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../context';
import { tokenAgent, type Agent } from './identity';

export const TOKEN_PREFIX = 'mda_';
/** Noting every use would make each read a synced write. */
const USE_NOTED_EVERY_MS = 60_000;

export interface Grant {
  agent: Agent;
  profilePath: string;
}

/** Asks the database each time, so that a token revoked by another process stops working at once. */
export async function verifyAgentToken(ctx: Context, token: string): Promise<Grant | undefined> {
  if (!token.startsWith(TOKEN_PREFIX)) return undefined;
  const { agentToken } = await ctx.db();
  const row = await agentToken.findUnique({ where: { hash: sha256(token) } });
  if (!row) return undefined;
  if (ctx.now().getTime() - (row.lastUsedAt?.getTime() ?? 0) > USE_NOTED_EVERY_MS) {
    await agentToken.updateMany({ where: { id: row.id }, data: { lastUsedAt: ctx.now() } });
  }
  return { agent: tokenAgent(row), profilePath: row.profilePath };
}

/** A profile that does not exist gets the same answer as another's, so that a token cannot list them. */
export function assertOwnProfile(ctx: Context, grant: Grant, name: unknown): void {
  const wanted = typeof name === 'string' ? name.trim().toLowerCase() : '';
  if (findProfile(ctx.home, wanted)?.key === grant.profilePath) return;
  const profile = truncate(wanted, 80);
  const message = `This token is not for the profile '${profile}'. Use the profile that it was created for.`;
  throw new AppError('profile_not_granted', message, { profile });
}
