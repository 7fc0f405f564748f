import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { AppError, toProblem } from '@/server/rules/errors';
import type { Workspace } from '@/server/services/home/workspace';
import { errnoOf } from '@/server/system/fs-errors';
import { packagePath } from '@/server/system/package-root';
import { tooLarge } from '@/server/system/read-file';
import { provideApi } from './bridge';
import { gate } from './gate';
import { handleApi } from './handler';
import { errorResponse } from './responses';

const HOST = '127.0.0.1';
/** The longest Chinese query takes 18 KB once escaped, and a browser sends the page's URL again as the Referer. */
const MAX_HEADER_BYTES = 128 * 1024;

export interface RunningServer {
  origin: string;
  close(): Promise<void>;
}

/** Serves the page and the API on loopback. Port 0 takes any free port. */
export async function startServer(workspace: Workspace, requestedPort: number): Promise<RunningServer> {
  const dev = workspace.env.MEMDESK_DEV === '1';
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }).on('clientError', refuseUnreadable);
  await once(server.listen(requestedPort, HOST), 'listening').catch((error: unknown) => {
    throw explainListenError(error, requestedPort);
  });
  const { port } = server.address() as AddressInfo;
  provideApi((request) => handleApi(request, workspace));
  const pages = startNext(port, dev);

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeaders(securityHeaders(dev));
    const refusal = await gate(request.url ?? '/', headersOf(request), workspace);
    if (refusal) return send(refusal, response);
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
  return { origin: `http://${HOST}:${port}`, close };
}

async function startNext(port: number, dev: boolean) {
  Object.assign(process.env, { NODE_ENV: dev ? 'development' : 'production', NEXT_TELEMETRY_DISABLED: '1' });
  const { default: next } = await import('next');
  const app = next({ dev, dir: packagePath(), hostname: HOST, port });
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

function headersOf(request: IncomingMessage): Headers {
  return new Headers(Object.entries(request.headers).map(([name, value]): [string, string] => [name, String(value)]));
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

function explainListenError(error: unknown, port: number): unknown {
  const errno = errnoOf(error);
  if (errno !== 'EADDRINUSE' && errno !== 'EACCES') return error;
  const cause = errno === 'EACCES' ? 'is not open to this user' : 'is already in use, perhaps by another memdesk';
  return new AppError('port_in_use', `Port ${port} ${cause}. Choose another with --port.`, { port });
}
