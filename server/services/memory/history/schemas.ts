import { z } from 'zod';
import { profileInput, target, timestamp } from '../../schemas';

const revisionId = z.number().int().positive();

export const entryChange = z.object({ before: z.string().optional(), after: z.string().optional() });

const storeChanges = z.object({ profile: z.string(), target, changes: z.array(entryChange) });
const toSkills = z.array(z.string()).describe('Entries that go back into the skills that held them then.');
const leftOut = z.array(z.string()).describe('Entries that a text was erased from, and that cannot be written back.');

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
    approvals: z.number().optional().describe('How many writes were approved together.'),
    changes: z.array(entryChange),
    also: z.array(storeChanges).describe('What the same action did to other stores.'),
    undone: z.boolean(),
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
  restoreAlso: z.array(storeChanges).describe('Entries moved in since then go back to where they came from.'),
  toSkills,
  leftOut,
});

export const undoInput = profileInput.extend({
  id: revisionId.optional().describe('By default, the latest change that is not an undo and has not been undone.'),
  target: target.optional(),
  force: z.boolean().default(false).describe('Undo even if the store then exceeds its limit.'),
});

const storeWrite = z.object({
  profile: z.string(),
  target,
  revision: z.number().optional().describe('Absent when the file was already in that state.'),
  changes: z.array(entryChange),
  used: z.number(),
  limit: z.number(),
});
export const historyWrite = storeWrite.extend({
  also: z.array(storeWrite).describe('The other stores that were written in the same step.'),
  toSkills: toSkills.optional(),
  leftOut: leftOut.optional(),
});

export type RevisionView = z.infer<typeof revisionView>;
export type HistoryInput = z.infer<typeof historyInput>;
export type HistoryPage = z.infer<typeof historyPage>;
export type RevisionInput = z.infer<typeof revisionInput>;
export type RevisionDetail = z.infer<typeof revisionDetail>;
export type UndoInput = z.infer<typeof undoInput>;
export type StoreWrite = z.infer<typeof storeWrite>;
export type HistoryWrite = z.infer<typeof historyWrite>;
