import { contextOptions, type Context, type Resource } from '@/server/services/context';
import type { Request as IndexRequest } from '@/server/services/sessions/indexing/indexer';
import { awaitIndex } from '@/server/services/sessions/indexing/progress';
import { scopeNamed, type ScopeName } from '@/server/services/sessions/scopes';
import { storedBytes } from '@/server/services/sessions/stored-bytes';
import { Thread } from '@/server/system/thread';
import type { Principal } from './authenticate';
import { readBody } from './responses';
import type { RequestContext } from './trpc';

// A whole request is passed on, and not just its service: checking and serialising a large answer takes as long
// as finding it.

export interface PassedRequest {
  url: string;
  method: string;
  headers: [string, string][];
  body?: Uint8Array<ArrayBuffer>;
  principal: Principal;
}

export interface PassedResponse {
  status: number;
  headers: [string, string][];
  body: ArrayBuffer;
}

export type IndexCall = [ScopeName, IndexRequest?];

/** Below this, the longest answer takes less time than starting a thread. */
const LARGE_BYTES = 2_000_000;
const LINGER_MS = 300_000;

const thread: Resource<Thread<PassedRequest, PassedResponse>> = {
  open: (ctx) =>
    new Thread('long-requests', {
      data: contextOptions(ctx),
      lingerMs: LINGER_MS,
      handle: ([name, request]: IndexCall) => awaitIndex(ctx, scopeNamed(ctx, name), request),
    }),
  close: (running) => running.stop(),
};

export function isWorthAThread(request: Request, ctx: Context): boolean {
  return storedBytes(ctx) + Number(request.headers.get('Content-Length')) >= LARGE_BYTES;
}

/** The work is cancelled when the client goes away. */
export async function answerInThread(request: Request, ctx: RequestContext): Promise<Response> {
  const { url, method, headers, signal } = request;
  const sent = method === 'GET' ? undefined : new Uint8Array(await readBody(request));
  const passed = { url, method, headers: [...headers], body: sent, principal: ctx.principal };
  const { body, ...init } = await ctx.use(thread).ask(passed, signal);
  // A stream, because a Response would copy a buffer.
  const stream = new ReadableStream({
    start(controller) {
      controller.enqueue(new Uint8Array(body));
      controller.close();
    },
  });
  return new Response(stream, init);
}
