import { z } from 'zod';
import { entryChange, revisionView } from '../memory/history/schemas';
import { profileView } from '../profiles/schemas';
import { problem, profileInput, target, timestamp } from '../schemas';
import { moment } from '../sessions/schemas';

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

export const learningInput = profileInput.extend({
  days: z.number().int().min(1).max(3650).default(30).describe('How far back the points go.'),
  since: moment.optional().describe('An ISO date or time from which changes are listed. By default, the same days.'),
});

const point = z.object({
  id: z.number().describe('The revision.'),
  at: timestamp,
  used: z.number(),
  writer: z.enum(['baseline', 'owner', 'approval', 'agent', 'outside']),
});
const news = z.array(entryChange.extend({ revision: z.number(), target }));

export const learning = z.object({
  from: timestamp,
  to: timestamp,
  stores: z.array(
    z.object({
      target,
      limit: z.number().describe('The limit today.'),
      points: z.array(point).describe('Oldest first, from the last state before "from". Thinned out past 120.'),
    }),
  ),
  since: timestamp,
  added: news.describe('These three are newest first, and leave out what the owner did.'),
  rewritten: news,
  removed: news,
  truncated: z.boolean().describe('They cover only the latest 200 writes.'),
  skills: z.array(z.string()).describe('The skills, and "SOUL.md", that were changed outside memdesk.'),
  waiting: z.number(),
});

export type LearningInput = z.infer<typeof learningInput>;
export type Learning = z.infer<typeof learning>;
export type HomeView = z.infer<typeof homeView>;
export type OpenHomeInput = z.infer<typeof openHomeInput>;
export type StoreSummary = z.infer<typeof storeSummary>;
export type Overview = z.infer<typeof overview>;
