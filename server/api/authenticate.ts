import { timingSafeEqual } from 'node:crypto';
import { isLoopbackName, splitHost } from '@/server/rules/access/reach';
import { BROWSER_LIFE_SECONDS, isBrowserSecret, verifyBrowser } from '@/server/services/access/browsers';
import { verifyAgentToken, type Grant } from '@/server/services/agents/verify-token';
import type { Resource } from '@/server/services/context';
import type { Workspace } from '@/server/services/home/workspace';
import { sha256 } from '@/server/system/hash';
import { SlowDown } from './slow-down';

export type Principal = { kind: 'anonymous' } | { kind: 'owner'; browser?: string } | ({ kind: 'agent' } & Grant);

/** A token this long cannot be guessed, so strangers' mistakes need not hold it up. */
const UNGUESSABLE_CHARS = 32;

/** Not one for each client: behind a proxy, a client can claim any address. */
const slowDowns: Resource<Record<'local' | 'outside', SlowDown>> = {
  open: () => ({ local: new SlowDown(), outside: new SlowDown() }),
};

/** Who is calling. A wrong bearer token is not rescued by a right cookie. The gate, which sees a token first, paces it. */
export async function authenticate(headers: Headers, workspace: Workspace, { paced = false } = {}): Promise<Principal> {
  const authorization = headers.get('authorization');
  const token = authorization === null ? readCookie(headers) : /^Bearer +(.+)$/i.exec(authorization)?.[1];
  if (!token) return { kind: 'anonymous' };
  if (authorization === null && isBrowserSecret(token)) {
    const browser = verifyBrowser(workspace.desk, workspace.ownerToken, token);
    return browser ? { kind: 'owner', browser } : { kind: 'anonymous' };
  }
  const grant = authorization && (await verifyAgentToken(workspace.ctx, token));
  if (grant) return { kind: 'agent', ...grant };
  // Earlier releases put the owner's token itself in the cookie.
  const isOwner = paced ? await tryOwnerToken(token, headers, workspace) : isOwnerToken(token, workspace);
  return { kind: isOwner ? 'owner' : 'anonymous' };
}

function isOwnerToken(token: string, { ownerToken }: Workspace): boolean {
  return timingSafeEqual(Buffer.from(sha256(token)), Buffer.from(sha256(ownerToken)));
}

/** Slows down after too many wrong ones. */
export async function tryOwnerToken(token: string, headers: Headers, workspace: Workspace): Promise<boolean> {
  const isRight = (given: string) => isOwnerToken(given, workspace);
  if (workspace.ownerToken.length >= UNGUESSABLE_CHARS && isRight(token)) return true;
  const isLocal = isLoopbackName(splitHost(headers.get('host')).name) && !headers.has('x-forwarded-for');
  return workspace.ctx.use(slowDowns)[isLocal ? 'local' : 'outside'].attempt(token, isRight);
}

export function browserCookie(headers: Headers, secret: string, { reach }: Workspace): string {
  // A client that lies about this spoils only its own cookie.
  const scheme = headers.get('x-forwarded-proto') ?? /\bproto="?(\w+)/i.exec(headers.get('forwarded') ?? '')?.[1];
  const isSecure = /^https/i.test(scheme ?? '') || reach.secureNames.includes(splitHost(headers.get('host')).name);
  const attributes = `Path=/; Max-Age=${BROWSER_LIFE_SECONDS}; HttpOnly; SameSite=Lax${isSecure ? '; Secure' : ''}`;
  return `${cookieName(headers)}=${encodeURIComponent(secret)}; ${attributes}`;
}

/** Browsers share cookies between ports, so two servers need two names. */
function cookieName(headers: Headers): string {
  return `memdesk_token_${splitHost(headers.get('host')).port || 'default'}`;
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
