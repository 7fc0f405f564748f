import type { inferRouterInputs, inferRouterOutputs } from '@trpc/server';
import type { appRouter } from './router';

// All that components may import from the API.
export type AppRouter = typeof appRouter;
export type Inputs = inferRouterInputs<AppRouter>;
export type Outputs = inferRouterOutputs<AppRouter>;
