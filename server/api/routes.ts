import type { AnyTRPCProcedure } from '@trpc/server';
import type { OpenApiMeta } from 'trpc-to-openapi';
import type { z } from 'zod';
import { appRouter } from './router';
import type { Access } from './trpc';

export interface Route {
  /** The procedure's dotted name. */
  name: string;
  type: 'query' | 'mutation' | 'subscription';
  access?: Access;
  rest?: { method: string; path: string };
  input?: z.ZodObject;
}

/** Every procedure that the server exposes. */
export function listRoutes(): Route[] {
  const procedures = appRouter._def.procedures as unknown as Record<string, AnyTRPCProcedure>;
  return Object.entries(procedures).map(([name, { _def: definition }]) => {
    const meta = definition.meta as OpenApiMeta<{ access?: Access }> | undefined;
    const input = definition.inputs.at(-1) as z.ZodObject | undefined;
    return { name, type: definition.type, access: meta?.access, rest: meta?.openapi, input };
  });
}
