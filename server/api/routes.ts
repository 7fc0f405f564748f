import type { AnyTRPCProcedure } from '@trpc/server';
import type { z } from 'zod';
import { appRouter } from './router';
import type { Access, Meta } from './trpc';

export interface Route {
  /** The procedure's dotted name. */
  name: string;
  type: 'query' | 'mutation' | 'subscription';
  access?: Access;
  long?: boolean;
  rest?: { method: string; path: string };
  input?: z.ZodObject;
}

/** Every procedure that the server exposes. */
export function listRoutes(): Route[] {
  const procedures = appRouter._def.procedures as unknown as Record<string, AnyTRPCProcedure>;
  return Object.entries(procedures).map(([name, { _def: definition }]) => {
    const meta = definition.meta as Meta | undefined;
    const input = definition.inputs.at(-1) as z.ZodObject | undefined;
    return { name, type: definition.type, access: meta?.access, long: meta?.long, rest: meta?.openapi, input };
  });
}
