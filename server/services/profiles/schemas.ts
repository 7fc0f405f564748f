import { z } from 'zod';
import { revisionView } from '../memory/history/schemas';
import { problem, target } from '../schemas';

export const profileView = z.object({ name: z.string(), path: z.string(), active: z.boolean() });
export const profileList = z.object({ profiles: z.array(profileView) });
export const createProfileInput = z.object({ name: z.string().max(200) });

const storeSummary = z.object({
  target,
  enabled: z.boolean(),
  limit: z.number(),
  used: z.number().optional().describe('Absent when the file cannot be read.'),
  entryChars: z.array(z.number()),
  blocked: z.number(),
  padded: z.boolean().describe('A § line has spaces in it, so Hermes reads several entries as one.'),
  problem: problem.optional(),
});

export const overview = z.object({
  profiles: z.array(profileView.extend({ stores: z.array(storeSummary), configProblem: problem.optional() })),
  missingProfile: z.string().optional().describe('The name in active_profile, when there is no such profile.'),
  changes: z.array(revisionView),
  historyProblem: problem.optional(),
});

export type ProfileView = z.infer<typeof profileView>;
export type StoreSummary = z.infer<typeof storeSummary>;
export type Overview = z.infer<typeof overview>;
