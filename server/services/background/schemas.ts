import { z } from 'zod';
import { JOB_KINDS, JOB_STEPS } from '@/server/rules/jobs';

export const jobInput = z.object({ kind: z.enum(JOB_KINDS) });

export const jobList = z.object({
  jobs: z.array(
    jobInput.extend({
      step: z.enum(JOB_STEPS),
      fraction: z.number().optional().describe('From 0 to 1, within the step.'),
      cancellable: z.boolean(),
    }),
  ),
});

export const cancelReport = z.object({ cancelled: z.number() });

export type JobInput = z.infer<typeof jobInput>;
export type JobList = z.infer<typeof jobList>;
