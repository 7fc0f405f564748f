import { fetchRequestHandler } from '@trpc/server/adapters/fetch';
import type { Workspace } from '@/server/services/home/workspace';
import { authenticate } from './authenticate';
import { lastChanges } from './changes';
import { answerInThread, isWorthAThread } from './long-requests';
import { errorResponse, readBody } from './responses';
import { findRestRoute, handleRest, REST_PREFIX } from './rest';
import { appRouter } from './router';
import { listRoutes } from './routes';
import type { RequestContext } from './trpc';

const LONG_PROCEDURES = listRoutes().filter(({ long }) => long);

/** Answers /api/v1 and /api/trpc. Each procedure checks the caller again, whatever the gate let through. */
export async function handleApi(request: Request, workspace: Workspace): Promise<Response> {
  try {
    // Before any read, so that whatever changes after it is on record.
    workspace.ctx.use(lastChanges);
    const ctx = { ...workspace.ctx, workspace, principal: await authenticate(request.headers, workspace) };
    return await (isLong(request) && isWorthAThread(request, ctx) ? answerInThread : dispatch)(request, ctx);
  } catch (error) {
    return errorResponse(error);
  }
}

export function dispatch(request: Request, ctx: RequestContext): Promise<Response> {
  return isRest(request) ? handleRest(request, ctx) : handleTrpc(request, ctx);
}

function isRest({ url }: Request): boolean {
  return new URL(url).pathname.startsWith(`${REST_PREFIX}/`);
}

function isLong(request: Request): boolean {
  const name = isRest(request) ? findRestRoute(request)?.name : new URL(request.url).pathname.split('/').at(-1);
  return LONG_PROCEDURES.some((route) => route.name === name);
}

async function handleTrpc(request: Request, ctx: RequestContext): Promise<Response> {
  const { url, method, headers, signal } = request;
  const body = method === 'POST' ? new Uint8Array(await readBody(request)) : undefined;
  return fetchRequestHandler({
    endpoint: '/api/trpc',
    req: new Request(url, { method, headers, signal, body }),
    router: appRouter,
    createContext: () => ctx,
    // The page posts its queries, so that their text is in no URL and has no length limit.
    allowMethodOverride: true,
  });
}
