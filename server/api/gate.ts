import { AppError } from '@/server/rules/errors';
import { MAX_REQUEST_BYTES } from '@/server/rules/limits';
import type { Workspace } from '@/server/services/home/workspace';
import { tooLarge } from '@/server/system/read-file';
import { authenticate, isOwnerToken, ownerCookie } from './authenticate';
import { checkOrigin } from './check-origin';
import { lockedPage } from './locked-page';
import { errorResponse } from './responses';
import { REST_PREFIX } from './rest';
import { unauthorized } from './trpc';

/** Browsers fetch these without cookies. They are the same for everyone. */
const PUBLIC_FILES = ['/manifest.webmanifest', '/icon-192.png', '/icon-512.png', '/apple-touch-icon.png'];

/** Stands before every request, pages and assets too. Gives an answer of its own, or undefined to let it in. */
export async function gate(target: string, headers: Headers, workspace: Workspace): Promise<Response | undefined> {
  try {
    checkOrigin(headers, workspace.env);
    if (!target.startsWith('/')) throw new AppError('invalid_input', 'The request target must be a path.');
    const url = new URL(`http://memdesk${target}`);
    if (url.pathname === `${REST_PREFIX}/health` || PUBLIC_FILES.includes(target)) return undefined;

    const isApi = url.pathname.startsWith('/api/');
    if (!isApi && isOwnerToken(url.searchParams.get('token') ?? undefined, workspace))
      return signIn(url, headers, workspace);
    const principal = await authenticate(headers, workspace);
    if (!isApi) return principal.kind === 'owner' ? undefined : lockedPage(url.searchParams.has('token'));
    if (principal.kind === 'anonymous') throw unauthorized();
    if (Number(headers.get('content-length')) > MAX_REQUEST_BYTES) throw tooLarge('The request', MAX_REQUEST_BYTES);
    return undefined;
  } catch (error) {
    return errorResponse(error);
  }
}

/** Trades the link's token for a cookie, and takes it out of the address bar. */
function signIn(url: URL, headers: Headers, workspace: Workspace): Response {
  url.searchParams.delete('token');
  // Two leading slashes would send the browser to another host.
  const location = url.pathname.replace(/^\/+/, '/') + url.search;
  return new Response(null, {
    status: 303,
    headers: { Location: location, 'Set-Cookie': ownerCookie(headers, workspace.ownerToken) },
  });
}
