import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { AppError } from '@/server/rules/errors';
import { MAX_REQUEST_BYTES } from '@/server/rules/limits';
import type { Workspace } from '@/server/services/home/workspace';
import { tooLarge } from '@/server/system/read-file';
import { authenticate } from './authenticate';
import { checkOrigin } from './check-origin';
import { errorResponse } from './responses';
import { REST_PREFIX } from './rest';
import { guardPage } from './sign-in';
import { unauthorized } from './trpc';

/** Browsers fetch these without cookies. They are the same for everyone. */
const PUBLIC_FILES = ['/manifest.webmanifest', '/icon-192.png', '/icon-512.png', '/apple-touch-icon.png'];
const MAX_FORM_BYTES = 8192;

/**
 * Stands before every request, pages and assets too. Gives an answer of its own, or undefined to let it in.
 * `answer` takes headers for whatever is then served.
 */
export async function gate(
  request: IncomingMessage,
  workspace: Workspace,
  answer: Headers,
): Promise<Response | undefined> {
  try {
    const [target, headers] = [request.url ?? '/', headersOf(request)];
    checkOrigin(headers, workspace.reach);
    if (!target.startsWith('/')) throw new AppError('invalid_input', 'The request target must be a path.');
    const url = new URL(`http://memdesk${target}`);
    if (url.pathname === `${REST_PREFIX}/health` || PUBLIC_FILES.includes(target)) return undefined;
    if (!url.pathname.startsWith('/api/'))
      return await guardPage({ url, headers, form: await readForm(request) }, workspace, answer);

    if ((await authenticate(headers, workspace, { paced: true })).kind === 'anonymous') throw unauthorized();
    if (Number(headers.get('content-length')) > MAX_REQUEST_BYTES) throw tooLarge('The request', MAX_REQUEST_BYTES);
    return undefined;
  } catch (error) {
    return errorResponse(error);
  }
}

export function headersOf(request: IncomingMessage): Headers {
  return new Headers(Object.entries(request.headers).map(([name, value]): [string, string] => [name, String(value)]));
}

async function readForm(request: IncomingMessage): Promise<URLSearchParams | undefined> {
  if (request.method !== 'POST' || request.headers['content-type'] !== 'application/x-www-form-urlencoded')
    return undefined;
  if (!(Number(request.headers['content-length']) <= MAX_FORM_BYTES)) throw tooLarge('The form', MAX_FORM_BYTES);
  return new URLSearchParams(await text(request));
}
