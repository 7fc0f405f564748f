import { z } from 'zod';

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

export type HomeView = z.infer<typeof homeView>;
export type OpenHomeInput = z.infer<typeof openHomeInput>;
