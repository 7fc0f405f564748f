import { hasCode } from '@/server/rules/errors';
import { admitBrowser } from '@/server/services/access/browsers';
import { CODE_PARAMETER, redeemCode } from '@/server/services/access/sign-in-codes';
import type { Workspace } from '@/server/services/home/workspace';
import { announceChange } from '@/server/services/watcher';
import { authenticate, browserCookie, tryOwnerToken } from './authenticate';
import { lockedPage } from './locked-page';

export interface Visit {
  url: URL;
  headers: Headers;
  /** What the locked page's form sent. */
  form?: URLSearchParams;
}

/** Lets the owner through to a page, or answers with a redirect or the locked page. `answer` takes headers for the page. */
export async function guardPage(visit: Visit, workspace: Workspace, answer: Headers): Promise<Response | undefined> {
  const { url, headers, form } = visit;
  const token = form?.get('token')?.trim() ?? url.searchParams.get('token');
  const code = url.searchParams.get(CODE_PARAMETER);
  const principal = await authenticate(headers, workspace, { paced: true });
  if (principal.kind === 'owner' && principal.browser)
    return form || token !== null || code !== null ? redirect(url) : undefined;

  // A code is spent by a button and not by its link, which a scanner or a chat app may fetch for a preview.
  const isInvited = token
    ? await tryOwnerToken(token, headers, workspace)
    : form && code && redeemCode(workspace.desk, code);
  if (isInvited) return redirect(url, { 'Set-Cookie': await signIn(headers, workspace, token) });
  if (principal.kind !== 'owner') {
    if (token !== null) return lockedPage('wrong_token');
    return lockedPage(code === null ? 'locked' : form ? 'spent_code' : 'invited');
  }
  // A cookie that holds the owner's token cannot be revoked, so it is traded for one that can.
  const isOldCookie = !headers.has('authorization') && headers.get('accept')?.includes('text/html');
  if (isOldCookie) answer.set('Set-Cookie', await signIn(headers, workspace, workspace.ownerToken));
  return undefined;
}

/** `shownToken` is the owner's token, if this browser has it anyway. */
async function signIn(headers: Headers, workspace: Workspace, shownToken: string | null): Promise<string> {
  const browser = { userAgent: headers.get('user-agent') ?? '', host: headers.get('host') ?? '' };
  const secret = await admitBrowser(workspace.desk, workspace.ownerToken, browser).catch((error: unknown) => {
    // A full disk must not lock the owner out of the page that explains it.
    if (shownToken && hasCode(error, 'disk_full', 'permission_denied')) return shownToken;
    throw error;
  });
  announceChange(workspace.ctx, 'browsers');
  return browserCookie(headers, secret, workspace);
}

/** To the same page, with the secret out of the address bar. */
function redirect(url: URL, headers: Record<string, string> = {}): Response {
  for (const name of ['token', CODE_PARAMETER]) url.searchParams.delete(name);
  // Two leading slashes would send the browser to another host.
  const location = url.pathname.replace(/^\/+/, '/') + url.search;
  return new Response(null, { status: 303, headers: { Location: location, ...headers } });
}
