import { timingSafeEqual } from 'node:crypto';
import { verifyAgentToken, type Grant } from '@/server/services/agents/verify-token';
import type { Workspace } from '@/server/services/home/workspace';
import { sha256 } from '@/server/system/hash';

export type Principal = { kind: 'anonymous' } | { kind: 'owner' } | ({ kind: 'agent' } & Grant);

/** Who is calling. A wrong bearer token is not rescued by a right cookie. */
export async function authenticate(headers: Headers, workspace: Workspace): Promise<Principal> {
  const authorization = headers.get('authorization');
  const token = authorization === null ? readCookie(headers) : /^Bearer +(.+)$/i.exec(authorization)?.[1];
  if (isOwnerToken(token, workspace)) return { kind: 'owner' };
  const grant = authorization && token ? await verifyAgentToken(workspace.ctx, token) : undefined;
  return grant ? { kind: 'agent', ...grant } : { kind: 'anonymous' };
}

export function isOwnerToken(token: string | undefined, workspace: Workspace): boolean {
  return token !== undefined && timingSafeEqual(Buffer.from(sha256(token)), Buffer.from(sha256(workspace.ownerToken)));
}

export function ownerCookie(headers: Headers, token: string): string {
  return `${cookieName(headers)}=${encodeURIComponent(token)}; Path=/; Max-Age=31536000; HttpOnly; SameSite=Lax`;
}

/** Browsers share cookies between ports, so two servers need two names. */
function cookieName(headers: Headers): string {
  return `memdesk_token_${/:(\d+)$/.exec(headers.get('host') ?? '')?.[1] ?? 'default'}`;
}

function readCookie(headers: Headers): string | undefined {
  const prefix = `${cookieName(headers)}=`;
  const pair = headers
    .get('cookie')
    ?.split(/; */)
    .find((cookie) => cookie.startsWith(prefix));
  try {
    return pair && decodeURIComponent(pair.slice(prefix.length));
  } catch {
    return undefined;
  }
}
