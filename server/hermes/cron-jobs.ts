import path from 'node:path';
import { isRecord } from '@/server/rules/text';
import { readJsonFile } from './json-file';
import type { Profile } from './profiles';

/** The scheduled jobs that are switched on and ask the model. None if their file cannot be read. */
export function countCronJobs(profile: Profile): number {
  try {
    const { jobs } = readJsonFile(path.join(profile.path, 'cron', 'jobs.json')) ?? {};
    return Array.isArray(jobs)
      ? jobs.filter((job) => isRecord(job) && job.enabled !== false && !job.no_agent).length
      : 0;
  } catch {
    return 0;
  }
}
