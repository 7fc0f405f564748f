import path from 'node:path';
import { asList, isRecord } from '@/server/rules/text';
import type { Profile } from './profiles';
import { readStatusRecord } from './status-file';

/** The scheduled jobs that are switched on and ask the model. None if their file cannot be read. */
export function countCronJobs(profile: Profile): number {
  const { jobs } = readStatusRecord(path.join(profile.path, 'cron', 'jobs.json')) ?? {};
  return asList(jobs).filter((job) => isRecord(job) && job.enabled !== false && !job.no_agent).length;
}
