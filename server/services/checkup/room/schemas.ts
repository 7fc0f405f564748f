import { z } from 'zod';
import { MAX_LIMIT } from '@/server/rules/checkup/limit';
import { MAX_OPERATIONS } from '@/server/rules/limits';
import { judged } from '../../meaning/schemas';
import { entryChange } from '../../memory/history/schemas';
import { operation } from '../../memory/schemas';
import { profileInput, storeInput, target } from '../../schemas';

const entry = z.string().min(1).describe('The whole text of an entry, as it is now.');
const list = <Item extends z.ZodType>(item: Item) => z.array(item).max(MAX_OPERATIONS).default([]);

export const planInput = storeInput.extend({
  operations: list(operation).describe('The write that did not fit.'),
});

export const roomPlan = z.object({
  target,
  entries: z.array(z.string()),
  used: z.number(),
  usedAfter: z.number().describe('With the write that did not fit, and no proposal applied.'),
  limit: z.number(),
  merges: z.array(
    z.object({
      id: z.string(),
      reason: z.enum(['duplicate', 'subject', 'conflict', 'expired', 'task_log', 'rewrite']),
      entries: z.array(z.string()),
      text: z.string(),
      saved: z.number(),
      drops: z.array(z.string()).describe('The parts of the entries that the text does not have word for word.'),
    }),
  ),
  removals: z.array(
    z.object({
      id: z.string(),
      reason: z.enum(['duplicate', 'expired', 'task_log']),
      entry: z.string(),
      heldBy: z.string().optional().describe('For a duplicate, the entry of the other file that says it too.'),
      saved: z.number(),
    }),
  ),
  otherFindings: z.number().describe('Findings of the check-up that are not among the proposals.'),
  ...judged,
  skills: z.array(
    z.object({
      id: z.string(),
      reason: z.enum(['procedure', 'location']),
      entry: z.string(),
      name: z.string(),
      description: z.string(),
      saved: z.number(),
    }),
  ),
  skillNames: z.array(z.string()).describe('The names that are taken.'),
  raise: z.object({
    limit: z.number().describe('A round limit that leaves the store under 80%.'),
    addedChars: z.number(),
    addedTokens: z.number().describe('An estimate of what a full store then adds to every prompt.'),
  }),
});

export const roomInput = planInput.extend({
  merges: list(z.object({ entries: z.array(entry).min(1), text: z.string() })),
  skills: list(z.object({ entry, name: z.string(), description: z.string() })),
  toProvider: list(entry),
  move: list(entry).describe("Entries that go to the profile's other store."),
  remove: list(entry),
  limit: z.number().int().positive().max(MAX_LIMIT).optional().describe('A higher limit for this store.'),
});

const usage = {
  target,
  revision: z.number().optional(),
  changes: z.array(entryChange),
  used: z.number(),
  limit: z.number(),
};

export const roomResult = z.object({
  id: z.number().describe('Undoes the whole batch.'),
  ...usage,
  skills: z.array(z.object({ name: z.string(), path: z.string() })),
});

export const undoRoomInput = profileInput.extend({
  id: z.number().int().positive().optional().describe('By default, the latest batch that has not been undone.'),
  force: z.boolean().default(false).describe('Undo even if the store then exceeds its limit.'),
});

export const roomUndone = z.object({
  ...usage,
  removedSkills: z.array(z.string()),
  keptSkills: z.array(z.string()).describe('Changed since the batch, and so left in place.'),
});

export type PlanInput = z.infer<typeof planInput>;
export type RoomPlan = z.infer<typeof roomPlan>;
export type RoomInput = z.infer<typeof roomInput>;
export type RoomResult = z.infer<typeof roomResult>;
export type UndoRoomInput = z.infer<typeof undoRoomInput>;
export type RoomUndone = z.infer<typeof roomUndone>;
