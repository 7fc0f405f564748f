import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import os from 'node:os';
import type { Duplex } from 'node:stream';
import { DEFAULT_HOST, planReach, type Listening } from '@/server/rules/access/reach';
import { AppError, toProblem } from '@/server/rules/errors';
import type { Workspace } from '@/server/services/home/workspace';
import { errnoOf } from '@/server/system/fs-errors';
import { packagePath } from '@/server/system/package-root';
import { tooLarge } from '@/server/system/read-file';
import { authenticate } from './authenticate';
import { provideApi } from './bridge';
import { gate, headersOf } from './gate';
import { handleApi } from './handler';
import { errorResponse } from './responses';
import { noRoute } from './rest';

/** The longest Chinese query takes 18 KB once escaped, and a browser sends the page's URL again as the Referer. */
const MAX_HEADER_BYTES = 128 * 1024;
/** Next fails on some others, such as TRACE, with a 500. */
const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'];
const STREAM_CHECK_MS = 3000;

export interface RunningServer {
  close(): Promise<void>;
}

/** Serves the page and the API, and tells the workspace how it is reached. Port 0 takes any free port. */
export async function startServer(workspace: Workspace, requested: Listening): Promise<RunningServer> {
  const dev = workspace.env.MEMDESK_DEV === '1';
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }).on('clientError', refuseUnreadable);
  await once(server.listen(requested.port, requested.host), 'listening').catch((error: unknown) => {
    throw explainListenError(error, requested);
  });
  const { port } = server.address() as AddressInfo;
  workspace.listening = { ...requested, port };
  const namedInEnvironment = (workspace.env.MEMDESK_ALLOWED_HOSTS ?? '').split(',').map((name) => name.trim());
  workspace.reach = planReach(
    { ...requested, port, allowHost: [...requested.allowHost, ...namedInEnvironment] },
    ownAddresses(),
  );
  provideApi((request) => handleApi(request, workspace));
  const pages = startNext(port, dev);

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeaders(securityHeaders(dev));
    const added = new Headers();
    const refusal = await gate(request, workspace, added);
    if (refusal) return send(refusal, response);
    const { method = '', url = '' } = request;
    if (!METHODS.includes(method)) throw noRoute(method, url.replace(/\?.*/, ''));
    response.setHeaders(added);
    if (request.headers.accept === 'text/event-stream') endWhenRevoked(request, response, workspace);
    if (request.url?.startsWith('/api/')) response.setHeader('Cache-Control', 'no-store');
    await (
      await pages
    )(request, response);
  }
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    respond(request, response).catch(async (error: unknown) => {
      if (response.headersSent) response.end();
      else await send(errorResponse(error), response);
    });
  });

  const close = async () => {
    server.closeAllConnections();
    await once(server.close(), 'close');
  };
  await pages.catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return { close };
}

async function startNext(port: number, dev: boolean) {
  Object.assign(process.env, { NODE_ENV: dev ? 'development' : 'production', NEXT_TELEMETRY_DISABLED: '1' });
  const { default: next } = await import('next');
  const app = next({ dev, dir: packagePath(), hostname: DEFAULT_HOST, port });
  // Next announces its config on standard output, where scripts read the link.
  const { log } = console;
  console.log = () => undefined;
  await app.prepare().finally(() => (console.log = log));
  return app.getRequestHandler();
}

function securityHeaders(dev: boolean): Map<string, string> {
  const scripts = `'self' 'unsafe-inline'${dev ? " 'unsafe-eval'" : ''}`;
  return new Map([
    [
      'Content-Security-Policy',
      `default-src 'self'; script-src ${scripts}; style-src 'self' 'unsafe-inline'; img-src 'self' data:; ` +
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ],
    ['Referrer-Policy', 'same-origin'],
    ['X-Content-Type-Options', 'nosniff'],
  ]);
}

/** Without those that need a zone, which a link cannot carry. */
function ownAddresses(): string[] {
  try {
    return Object.values(os.networkInterfaces()).flatMap((all = []) =>
      all.flatMap(({ internal, scopeid, address }) => (internal || scopeid ? [] : address)),
    );
  } catch {
    // Android and some sandboxes do not tell.
    return [];
  }
}

/** An event stream outlasts the check that let it in. */
function endWhenRevoked(request: IncomingMessage, response: ServerResponse, workspace: Workspace): void {
  const check = async () => {
    const principal = await authenticate(headersOf(request), workspace).catch(() => undefined);
    if (principal?.kind === 'anonymous') response.destroy();
  };
  if (response.closed) return;
  const timer = setInterval(() => void check(), STREAM_CHECK_MS);
  response.once('close', () => clearInterval(timer));
}

async function send(answer: Response, response: ServerResponse): Promise<void> {
  response.writeHead(answer.status, { ...Object.fromEntries(answer.headers), 'Cache-Control': 'no-store' });
  response.end(await answer.text());
}

/** Node's own answer has no body. */
function refuseUnreadable(error: Error, socket: Duplex): void {
  const isTooLong = errnoOf(error) === 'HPE_HEADER_OVERFLOW';
  const cause = isTooLong
    ? tooLarge("The request's address, with its headers,", MAX_HEADER_BYTES)
    : new AppError('invalid_input', `The request could not be read: ${error.message}.`);
  const status = isTooLong ? '431 Request Header Fields Too Large' : '400 Bad Request';
  const head = `HTTP/1.1 ${status}\r\nContent-Type: application/json\r\nConnection: close`;
  if (socket.writable) socket.end(`${head}\r\n\r\n${JSON.stringify({ error: toProblem(cause) })}`);
  else socket.destroy();
}

function explainListenError(error: unknown, { host, port }: Listening): unknown {
  const errno = errnoOf(error);
  if (['EADDRNOTAVAIL', 'EAFNOSUPPORT', 'EINVAL'].includes(errno ?? '')) {
    const message = `${host} is not an address of this machine. Give --host one that is, or 0.0.0.0 for all of them.`;
    return new AppError('host_unavailable', message, { host });
  }
  if (errno !== 'EADDRINUSE' && errno !== 'EACCES') return error;
  const cause = errno === 'EACCES' ? 'is not open to this user' : 'is already in use, perhaps by another memdesk';
  return new AppError('port_in_use', `Port ${port} ${cause}. Choose another with --port.`, { port });
}
