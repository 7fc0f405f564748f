import { workerData } from 'node:worker_threads';
import { createContext, type ContextOptions } from '@/server/services/context';
import { Workspace } from '@/server/services/home/workspace';
import { indexerLink } from '@/server/services/sessions/indexing/progress';
import { nameScope } from '@/server/services/sessions/scopes';
import { askParent, serveParent } from '@/server/system/thread';
import { dispatch } from './handler';
import type { IndexCall, PassedRequest, PassedResponse } from './long-requests';
import { errorResponse } from './responses';

const ctx = createContext(workerData as ContextOptions);
// The main thread has checked the caller, so this one needs no token.
const workspace = new Workspace(ctx, ctx.env, '');
ctx.use(indexerLink).wait = (scope, request) => askParent([nameScope(scope), request] satisfies IndexCall);

async function answer({ url, principal, ...init }: PassedRequest, signal: AbortSignal): Promise<PassedResponse> {
  const request = new Request(url, { ...init, signal });
  const response = await dispatch(request, { ...ctx, workspace, principal }).catch(errorResponse);
  return { status: response.status, headers: [...response.headers], body: await response.arrayBuffer() };
}

serveParent(answer, () => ctx.close());
