import { z } from 'zod';
import { readLearning } from '@/server/services/home/read-learning';
import { readOverview } from '@/server/services/home/read-overview';
import { homeView, learning, learningInput, openHomeInput, overview } from '@/server/services/home/schemas';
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

export const overviewRouter = router({
  overview: ownerProcedure
    .meta(rest('GET', '/overview', "Read every profile's meters and the latest changes"))
    .output(overview)
    .query(({ ctx }) => readOverview(ctx)),
});

export const learningRouter = router({
  read: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/learning', "Read each store's use over time, and what is new"))
    .input(learningInput)
    .output(learning)
    .query(({ ctx, input }) => readLearning(ctx, input)),
});
