import { z } from 'zod';
import { readLearning } from '@/server/services/home/read-learning';
import { readOverview } from '@/server/services/home/read-overview';
import { homeView, learning, learningInput, openHomeInput, overview } from '@/server/services/home/schemas';
import { streamChanges } from '../changes';
import { call, GET, ownerProcedure, POST, router } from '../trpc';

export const homeRouter = router({
  read: GET('/home', 'Say which home is open')
    .output(homeView)
    .query(({ ctx }) => ctx.workspace.describe()),

  open: POST('/home/open', 'Leave the demo for a real home, creating it if asked')
    .input(openHomeInput)
    .output(homeView)
    .mutation(({ ctx, input }) => ctx.workspace.leaveDemo(input)),

  changes: ownerProcedure
    .input(z.number().optional())
    .subscription(({ ctx, input, signal }) => streamChanges(ctx, input, signal)),
});

export const overviewRouter = router({
  overview: GET('/overview', "Read every profile's meters and the latest changes")
    .output(overview)
    .query(call(readOverview)),
});

export const learningRouter = router({
  read: GET('/profiles/{profile}/learning', "Read each store's use over time, and what is new")
    .input(learningInput)
    .output(learning)
    .query(call(readLearning)),
});
