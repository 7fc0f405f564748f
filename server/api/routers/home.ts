import { on } from 'node:events';
import { changeFeed } from '@/server/services/changes/watcher';
import { homeView, openHomeInput } from '@/server/services/home/schemas';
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

  changes: ownerProcedure.subscription(async function* ({ ctx, signal }) {
    for await (const [topic] of on(ctx.use(changeFeed), 'change', { signal })) yield topic as string;
  }),
});
