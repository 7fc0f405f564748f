import { z } from 'zod';
import { profileInput, target, timestamp } from '../../schemas';

const revisionId = z.number().int().positive();

export const entryChange = z.object({ before: z.string().optional(), after: z.string().optional() });

export const revisionView = z
  .object({
    id: z.number(),
    profile: z.string(),
    target,
    at: timestamp,
    actor: z.object({ kind: z.enum(['owner', 'agent', 'outside']), name: z.string().optional() }),
    cause: z.string().describe('"baseline" for the first state seen; otherwise "edit", "outside", "undo" and so on.'),
    proposedBy: z
      .string()
      .optional()
      .describe('For an approval, the origin of the staged write: "foreground", "background_review" or "agent:NAME".'),
    changes: z.array(entryChange),
    used: z.number(),
    entryCount: z.number(),
  })
  .meta({ id: 'Revision' });

export const historyInput = profileInput.extend({
  target: target.optional(),
  limit: z.number().int().min(1).max(500).default(50),
  cursor: revisionId.optional().describe('The "nextCursor" of the page before.'),
});
export const historyPage = z.object({ revisions: z.array(revisionView), nextCursor: z.number().optional() });

export const revisionInput = profileInput.extend({ id: revisionId });
export const revisionDetail = z.object({
  revision: revisionView,
  entries: z.array(z.string()),
  restoreChanges: z.array(entryChange).describe('What restoring this state would do to the file as it is now.'),
});

export const undoInput = profileInput.extend({
  id: revisionId.optional().describe('By default, the latest change that is not an undo and has not been undone.'),
  target: target.optional(),
  force: z.boolean().default(false).describe('Undo even if the store then exceeds its limit.'),
});

export const historyWrite = z.object({
  target,
  revision: z.number().optional().describe('Absent when the file was already in that state.'),
  changes: z.array(entryChange),
  used: z.number(),
  limit: z.number(),
});

export type RevisionView = z.infer<typeof revisionView>;
export type HistoryInput = z.infer<typeof historyInput>;
export type HistoryPage = z.infer<typeof historyPage>;
export type RevisionInput = z.infer<typeof revisionInput>;
export type RevisionDetail = z.infer<typeof revisionDetail>;
export type UndoInput = z.infer<typeof undoInput>;
export type HistoryWrite = z.infer<typeof historyWrite>;
