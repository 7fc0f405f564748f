import { cancelJobs, listJobs } from '@/server/services/background/jobs';
import { cancelReport, jobInput, jobList } from '@/server/services/background/schemas';
import { call, GET, POST, router } from '../trpc';

export const jobsRouter = router({
  list: GET('/jobs', 'See how far an erase, a restore point or an uninstall has come')
    .output(jobList)
    .query(call(listJobs)),

  cancel: POST('/jobs/{kind}/cancel', 'Cancel the running jobs of one kind')
    .input(jobInput)
    .output(cancelReport)
    .mutation(call(cancelJobs)),
});
