// Next bundles its routes apart from the CLI. They reach the one copy of the services through this slot,
// so that there is a single watcher, database connection and error class in the process.
import { createTRPCClient, httpLink, type TRPCClient } from '@trpc/client';
import type { AppRouter } from './types';

export type { AppRouter };
type ApiHandler = (request: Request) => Promise<Response>;

const slot = globalThis as { memdeskApi?: ApiHandler };

export function provideApi(handler: ApiHandler): void {
  slot.memdeskApi = handler;
}

export function forwardToApi(request: Request): Promise<Response> {
  if (!slot.memdeskApi) throw new Error('The API is not running. Start the server with "memdesk serve".');
  return slot.memdeskApi(request);
}

/** Calls procedures as whoever sent these headers, and gets the very answers that their browser would. */
export function callerOf(headers: Headers): TRPCClient<AppRouter> {
  const fetch = (url: RequestInfo | URL) => forwardToApi(new Request(url, { headers }));
  return createTRPCClient<AppRouter>({ links: [httpLink({ url: 'http://memdesk/api/trpc', fetch })] });
}
