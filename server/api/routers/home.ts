import { z } from 'zod';
import { homeView, openHomeInput } from '@/server/services/home/schemas';
import { streamChanges } from '../changes';
import { ownerProcedure, rest, router } from '../trpc';

export const homeRouter = router({
  read: ownerProcedure
    .meta(rest('GET', '/home', 'Say which home is open'))
    .output(homeView)
    .query(({ ctx }) => ctx.workspace.describe()),

  open: ownerProcedure
    .meta(rest('POST', '/home/open', 'Leave the demo for a real home, creating it if asked'))
    .input(openHomeInput)
    .output(homeView)
    .mutation(({ ctx, input }) => ctx.workspace.leaveDemo(input)),

  changes: ownerProcedure
    .input(z.number().optional())
    .subscription(({ ctx, input, signal }) => streamChanges(ctx, input, signal)),
});
