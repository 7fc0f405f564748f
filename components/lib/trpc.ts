import { createTRPCContext } from '@trpc/tanstack-react-query';
import type { AppRouter } from '@/server/api/types';

export const { TRPCProvider, useTRPC, useTRPCClient } = createTRPCContext<AppRouter>();
