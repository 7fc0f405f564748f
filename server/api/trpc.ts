import { initTRPC, TRPCError } from '@trpc/server';
import type { OpenApiMeta, OpenApiMethod } from 'trpc-to-openapi';
import { ZodError } from 'zod';
import { AppError, ERROR_STATUS, toProblem, type Problem } from '@/server/rules/errors';
import { isRecord } from '@/server/rules/text';
import { asAgent, OWNER_AS_AGENT } from '@/server/services/agents/identity';
import { assertOwnProfile } from '@/server/services/agents/verify-token';
import type { Context } from '@/server/services/context';
import type { Workspace } from '@/server/services/home/workspace';
import { invalidInput } from '@/server/services/invalid-input';
import type { Principal } from './authenticate';

export interface RequestContext extends Context {
  workspace: Workspace;
  principal: Principal;
}

/** Who may call a procedure. Only the procedure builders set it, and the route test fails on one without. */
export type Access = 'public' | 'owner' | 'agent';

export type Meta = OpenApiMeta<{ access?: Access; long?: boolean }>;

/**
 * For a procedure whose work grows with the home's conversations: in a large home it runs in another thread.
 * There it has resources of its own, and no page hears what it announces.
 */
export const LONG: Meta = { long: true };

const t = initTRPC
  .context<RequestContext>()
  .meta<Meta>()
  .create({
    isDev: false,
    sse: { ping: { enabled: true, intervalMs: 15_000 } },
    errorFormatter({ shape, error }) {
      const problem = problemOf(error);
      return { ...shape, message: problem.message, data: { problem, httpStatus: ERROR_STATUS[problem.code] } };
    },
  });

export const { router, mergeRouters } = t;

export const ownerProcedure = t.procedure.meta({ access: 'owner' }).use(({ ctx, next }) => {
  if (ctx.principal.kind === 'agent') {
    throw new AppError(
      'owner_only',
      "Only the owner may do this. An agent token opens its profile's tools and sessions.",
    );
  }
  if (ctx.principal.kind !== 'owner') throw unauthorized();
  return next();
});

/** For the owner's token, or an agent token of the input's `profile`. Either way the actor is an agent. */
const agentProcedure = t.procedure.meta({ access: 'agent' }).use(async ({ ctx, getRawInput, next }) => {
  const { principal } = ctx;
  if (principal.kind === 'anonymous') throw unauthorized();
  if (principal.kind === 'owner') return next({ ctx: asAgent(ctx, OWNER_AS_AGENT) });
  const input = await getRawInput();
  assertOwnProfile(ctx, principal, isRecord(input) ? input.profile : undefined);
  return next({ ctx: asAgent(ctx, principal.agent) });
});

/** Each starts a procedure that is also served under /api/v1, and described in the OpenAPI document. */
function restRoutes<Builder>(procedure: { meta(meta: Meta): Builder }) {
  const route = (method: OpenApiMethod) => (path: `/${string}`, summary: string) =>
    procedure.meta({ openapi: { method, path, summary } });
  return { GET: route('GET'), POST: route('POST'), PATCH: route('PATCH'), DELETE: route('DELETE') };
}

/** A route is for the owner alone, unless it says otherwise. */
export const { GET, POST, PATCH, DELETE } = restRoutes(ownerProcedure);
export const forAgents = restRoutes(agentProcedure);
export const forAnyone = restRoutes(t.procedure.meta({ access: 'public' }));

/** The resolver of a procedure that only calls a service. */
export function call<Ctx, Input, Output>(service: (ctx: Ctx, input: Input) => Output) {
  return ({ ctx, input }: { ctx: Ctx; input: Input }) => service(ctx, input);
}

export function unauthorized(): AppError {
  const message =
    'A token is needed. Open the link that memdesk printed when it started, or send "Authorization: Bearer <token>".';
  return new AppError('unauthorized', message);
}

/** The one place where anything thrown under the API becomes what a client sees. */
export function problemOf(error: unknown): Problem {
  if (!(error instanceof TRPCError)) return toProblem(error);
  if (error.cause instanceof AppError) return toProblem(error.cause);
  if (error.code === 'INTERNAL_SERVER_ERROR') return toProblem(error);
  if (error.cause instanceof ZodError) return toProblem(invalidInput(error.cause));
  return { code: error.code === 'NOT_FOUND' ? 'not_found' : 'invalid_input', message: error.message, details: {} };
}
