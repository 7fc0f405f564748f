import { z } from 'zod';
import { revisionView } from '../memory/history/schemas';
import { profileView } from '../profiles/schemas';
import { problem, target } from '../schemas';

export const homeView = z.object({
  path: z.string(),
  demo: z.boolean(),
  defaultPath: z.string().describe('Where Hermes keeps its home unless told otherwise.'),
  dataPath: z.string().describe('Where memdesk keeps its own data.'),
  release: z.string().optional().describe('The Hermes version whose memory rules apply. Absent when it is unknown.'),
});

export const openHomeInput = z.object({
  path: z
    .string()
    .trim()
    .max(4096)
    .regex(/^(~|[/\\]|[a-z]:[/\\])[^\0]*$/i, 'must be a full path, or start with ~'),
  create: z.boolean().default(false),
});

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

export type HomeView = z.infer<typeof homeView>;
export type OpenHomeInput = z.infer<typeof openHomeInput>;
export type StoreSummary = z.infer<typeof storeSummary>;
export type Overview = z.infer<typeof overview>;
