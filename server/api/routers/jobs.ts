import { cancelJobs, listJobs } from '@/server/services/background/jobs';
import { cancelReport, jobInput, jobList } from '@/server/services/background/schemas';
import { ownerProcedure, rest, router } from '../trpc';

export const jobsRouter = router({
  list: ownerProcedure
    .meta(rest('GET', '/jobs', 'See how far an erase, a restore point or an uninstall has come'))
    .output(jobList)
    .query(({ ctx }) => listJobs(ctx)),

  cancel: ownerProcedure
    .meta(rest('POST', '/jobs/{kind}/cancel', 'Cancel the running jobs of one kind'))
    .input(jobInput)
    .output(cancelReport)
    .mutation(({ ctx, input }) => cancelJobs(ctx, input)),
});
