import { randomBytes } from 'node:crypto';
import { resolveProfile } from '@/server/hermes/profiles';
import { afterAll } from '@/server/rules/clock';
import { AppError } from '@/server/rules/errors';
import { isUniqueViolation } from '@/server/storage/database';
import type { AgentToken } from '@/server/storage/generated/client';
import { sha256 } from '@/server/system/hash';
import type { Context } from '../context';
import type { ProfileInput } from '../schemas';
import { tokenAgent } from './identity';
import type { CreatedToken, CreateTokenInput, RevokeTokenInput, TokenView } from './schemas';
import { TOKEN_PREFIX } from './verify-token';

export async function listTokens(ctx: Context, input: ProfileInput): Promise<{ tokens: TokenView[] }> {
  const profilePath = resolveProfile(ctx.home, input.profile).key;
  const rows = await (await ctx.db()).agentToken.findMany({ where: { profilePath }, orderBy: { createdAt: 'asc' } });
  return { tokens: rows.map(describeToken) };
}

export async function createToken(ctx: Context, { profile, name }: CreateTokenInput): Promise<CreatedToken> {
  const token = TOKEN_PREFIX + randomBytes(32).toString('base64url');
  const { tokens } = await listTokens(ctx, { profile });
  const earlier = tokens.map(({ createdAt }) => Date.parse(createdAt));
  const data = {
    id: randomBytes(6).toString('hex'),
    profilePath: resolveProfile(ctx.home, profile).key,
    name,
    hash: sha256(token),
    hint: token.slice(-4),
    createdAt: afterAll(ctx.now(), earlier),
  };
  try {
    return { ...describeToken(await (await ctx.db()).agentToken.create({ data })), token };
  } catch (error) {
    if (!isUniqueViolation(error)) throw error;
    const message = `This profile already has a token named '${name}'. Revoke it, or choose another name.`;
    throw new AppError('token_exists', message, { name });
  }
}

/** Also ends the token's lease, so that its successor need not wait. */
export async function revokeToken(ctx: Context, { profile, id }: RevokeTokenInput): Promise<TokenView> {
  const profilePath = resolveProfile(ctx.home, profile).key;
  const { agentToken, agentLease } = await ctx.db();
  const row =
    (await agentToken.findFirst({ where: { profilePath, id } })) ??
    (await agentToken.findFirst({ where: { profilePath, name: id } }));
  if (!row) {
    const message = `This profile has no token '${id}'. It may have been revoked already.`;
    throw new AppError('token_not_found', message, { id });
  }
  await agentToken.deleteMany({ where: { id: row.id } });
  await agentLease.deleteMany({ where: { profilePath, agentId: tokenAgent(row).id } });
  return describeToken(row);
}

function describeToken({ id, name, hint, createdAt, lastUsedAt }: AgentToken): TokenView {
  return { id, name, hint, createdAt: createdAt.toISOString(), lastUsedAt: lastUsedAt?.toISOString() };
}

/** A claim has moved all but the tokens whose name both have. Either may be in use, so the later one is renamed. */
export async function mergeTokens(ctx: Context, from: string, to: string): Promise<void> {
  const { agentToken } = await ctx.db();
  for (const { id, name } of await agentToken.findMany({ where: { profilePath: from } })) {
    await agentToken.updateMany({ where: { id }, data: { profilePath: to, name: `${name} (${id.slice(0, 4)})` } });
  }
}
