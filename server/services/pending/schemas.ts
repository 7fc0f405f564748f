import { z } from 'zod';
import { SKILL_ACTIONS, SUBSYSTEMS } from '@/server/hermes/pending-record';
import { PENDING_STATUSES } from '@/server/rules/pending/review';
import { MATCHES } from '@/server/rules/skills/find-text';
import { judged } from '../meaning/schemas';
import { entryChange } from '../memory/history/schemas';
import { operation, operations } from '../memory/schemas';
import { problem, profileInput, target, timestamp } from '../schemas';
import { fileDiff, skillEdit, writeIndex } from '../skills/schemas';

const MAX_SELECTION = 10_000;

const recordId = z.string().min(1).max(255).describe("The record's file name, without .json.");
const subsystem = z.enum(SUBSYSTEMS);
const seen = z.string().max(100).describe('Stands for the record and the entries that it was shown to change.');
const changes = z.array(entryChange);
const files = z.array(fileDiff).optional().describe('For a skill write, what it does to each file.');
const warnings = z.array(
  z.object({
    code: z.enum(['drops_rest', 'empties_store', 'overwrites_newer']),
    message: z.string(),
    dropped: z.array(z.string()),
    unsure: z.array(z.string()).optional().describe('Those of `dropped` that may still be there in other words.'),
  }),
);

const skillWrite = z.object({
  action: z.enum(SKILL_ACTIONS),
  name: z.string(),
  category: z.string().optional(),
  filePath: z.string().optional(),
  before: z.string().optional(),
  after: z.string().optional(),
});

/** What a record says, whatever the store now holds. */
const recordView = z.object({
  subsystem,
  target: target.nullable(),
  origin: z
    .string()
    .describe(
      '"foreground" or "assistant_tool" for a chat, "background_review", "agent:NAME" or whatever else the record says.',
    ),
  summary: z.string(),
  operations: z.array(operation),
  skillWrites: z.array(skillWrite),
  texts: z.array(z.string()).describe('The texts that it would save.'),
  raw: z.string().optional().describe('The start of the file, for a record that memdesk cannot interpret.'),
});

const pendingItem = recordView
  .extend({
    id: recordId,
    createdAt: timestamp,
    status: z.enum(PENDING_STATUSES),
    reason: problem.optional().describe('Why it is not ready.'),
    usedAfter: z.number().nullable().describe('Characters in the store afterwards. Null if it cannot be tried.'),
    changes,
    files,
    forgiven: z.array(z.enum(MATCHES)).optional().describe('How loosely the text of a skill patch was matched.'),
    warnings,
    keepingRest: z
      .array(operation)
      .optional()
      .describe('With `drops_rest`: approve with these to change only what was quoted.'),
    closest: z.array(z.string()).describe('For a stale item, the entries that it may have meant.'),
    seen,
    group: z.string().optional().describe('Shared by items that aim at one entry or one skill, or repeat each other.'),
    duplicateOf: z.string().optional(),
    competes: z.boolean(),
  })
  .meta({ id: 'PendingItem' });

const claim = recordView.extend({
  id: recordId,
  claimedAt: timestamp,
  path: z.string(),
  looksApplied: z.boolean().describe('Whether the store already reads as it would after this write.'),
});

const storeState = z.object({
  entries: z.array(z.string()),
  used: z.number(),
  limit: z.number(),
  release: z.string().optional().describe('The Hermes version whose rules apply. Absent when it is unknown.'),
  problem: problem.optional().describe('Why nothing can be approved for this store just now.'),
});

export const pendingList = z.object({
  items: z.array(pendingItem).describe('Memory writes, oldest first.'),
  skills: z.array(pendingItem).describe('Skill writes, oldest first.'),
  claims: z.array(claim).describe('Records whose approval was begun and never finished.'),
  stores: z.object({ memory: storeState, user: storeState }),
  ...judged,
  writeApproval: z.boolean(),
  configProblem: problem.optional(),
  configParses: z.boolean().describe('If not, Hermes will start with approval off.'),
});

export const pendingCounts = z.object({
  total: z.number(),
  profiles: z.array(
    z.object({
      name: z.string(),
      count: z.number().describe('Memory writes, skill writes and leftover claims.'),
      oldestAt: timestamp.optional(),
      problem: problem.optional(),
    }),
  ),
});

const itemInput = profileInput.extend({
  id: recordId,
  subsystem: subsystem.optional().describe('Needed only if both queues hold this id.'),
});

export const rejectInput = itemInput.extend({
  seen: seen.optional().describe("The listed item's `seen`. If it would now do something else, nothing happens."),
});

export const approveInput = rejectInput.extend({
  operations: operations.optional().describe("Applied in place of the record's own, as one batch."),
  skillEdit: skillEdit.optional(),
  nearest: z.boolean().optional().describe('Apply a skill patch at the place that was shown as a guess.'),
});

export const skillDraftInput = profileInput.extend({ id: recordId, index: writeIndex });

export const resolveInput = itemInput.extend({ resolution: z.enum(['requeue', 'discard']) });

const selection = profileInput.extend({
  subsystem: subsystem.default('memory').describe('The queue to go through when no items are named.'),
  items: z
    .array(z.object({ id: recordId, subsystem: subsystem.optional(), seen: seen.optional() }))
    .max(MAX_SELECTION)
    .optional(),
});

export const approveAllInput = selection.extend({
  force: z.boolean().default(false).describe('Include items that carry a loss warning or compete for one entry.'),
});

export const rejectAllInput = selection.extend({ onlyStale: z.boolean().default(false) });

export const decided = z.object({
  id: recordId,
  subsystem,
  outcome: z.enum(['approved', 'rejected', 'discarded']),
  decision: z.number().describe('The id to undo it by.'),
  target: target.nullable(),
  changes,
  files,
  warnings,
  revision: z.number().optional(),
  used: z.number().optional(),
  limit: z.number().optional(),
});

export const resolved = z.object({ id: recordId, decision: z.number().optional() });

export const bulkReport = z.object({
  results: z.array(
    z.object({
      id: recordId,
      outcome: z.enum(['approved', 'rejected', 'skipped', 'failed']),
      decision: z.number().optional(),
      reason: problem.optional(),
    }),
  ),
});

export const bulkPreview = z.object({
  going: z.array(recordId).describe('Would be approved.'),
  noRoom: z.array(recordId).describe('Each fits alone, but not after the older ones.'),
  sizes: z.array(z.object({ target, used: z.number(), usedAfter: z.number(), limit: z.number() })),
});

export const decisionsInput = profileInput.extend({
  outcome: decided.shape.outcome.optional(),
  limit: z.number().int().min(1).max(1000).default(50),
  cursor: z.number().int().optional().describe('Only decisions older than this one.'),
});

const decisionView = recordView.extend({
  id: z.number(),
  recordId,
  outcome: decided.shape.outcome,
  edited: z.boolean(),
  at: timestamp,
  undoneAt: timestamp.optional(),
  kept: z
    .boolean()
    .describe('False if the record could not be read or a text was erased from it. It cannot be put back.'),
  together: z.number().describe('How many decisions were made in the same action, this one included.'),
  revision: z.number().optional(),
  changes: changes.describe('What an approval did to the store.'),
  files,
});

export const decisionPage = z.object({ decisions: z.array(decisionView), nextCursor: z.number().optional() });

export const undoDecisionInput = profileInput.extend({
  id: z.number().int().positive(),
  together: z.boolean().optional().describe('Also undo the decisions that were made in the same action: all or none.'),
  force: z.boolean().optional().describe('Undo even if the store then exceeds its limit.'),
});

export const undone = z.object({
  id: z.number(),
  recordId,
  subsystem,
  outcome: decided.shape.outcome,
  changes,
  returned: z.array(recordId).describe('The records that are back in the queue.'),
});

export type RecordView = z.infer<typeof recordView>;
export type PendingItem = z.infer<typeof pendingItem>;
export type PendingClaim = z.infer<typeof claim>;
export type StoreSnapshot = z.infer<typeof storeState>;
export type PendingList = z.infer<typeof pendingList>;
export type PendingCounts = z.infer<typeof pendingCounts>;
export type ItemInput = z.infer<typeof itemInput>;
export type RejectInput = z.infer<typeof rejectInput>;
export type ApproveInput = z.infer<typeof approveInput>;
export type SkillDraftInput = z.infer<typeof skillDraftInput>;
export type ResolveInput = z.infer<typeof resolveInput>;
export type Selection = z.infer<typeof selection>;
export type ApproveAllInput = z.infer<typeof approveAllInput>;
export type RejectAllInput = z.infer<typeof rejectAllInput>;
export type Decided = z.infer<typeof decided>;
export type Resolved = z.infer<typeof resolved>;
export type BulkPreview = z.infer<typeof bulkPreview>;
export type BulkReport = z.infer<typeof bulkReport>;
export type DecisionsInput = z.infer<typeof decisionsInput>;
export type DecisionView = z.infer<typeof decisionView>;
export type DecisionPage = z.infer<typeof decisionPage>;
export type UndoDecisionInput = z.infer<typeof undoDecisionInput>;
export type Undone = z.infer<typeof undone>;
