import { z } from 'zod';
import { ENCODINGS } from '@/server/rules/encoding-names';
import { MAX_OPERATIONS } from '@/server/rules/limits';
import { ACTIONS } from '@/server/rules/memory/payload';
import { TARGETS } from '@/server/rules/targets';
import { problem, profileName, storeInput, target } from '../schemas';

export const storeView = z.object({
  entries: z.array(z.object({ text: z.string(), chars: z.number(), blockedBy: z.array(z.string()) })),
  used: z.number(),
  limit: z.number(),
  block: z.string().describe('The system-prompt text. Empty for an empty store.'),
  enabled: z.boolean(),
  path: z.string(),
  problem: problem.optional().describe('What stands in the way of writes: a broken config, or free text to split.'),
});

export const operation = z
  .object({
    action: z.enum(ACTIONS),
    content: z.string().optional(),
    old_text: z.string().optional(),
    matched_entry: z.string().optional().describe('Apply only to the entry that equals this text.'),
  })
  .meta({ id: 'Operation' });

export const operations = z.array(operation).min(1).max(MAX_OPERATIONS);

/** Documented, but not enforced here: the rules refuse a bad payload with a result that a model can act on. */
const unchecked = (documentation: Record<string, unknown>) => z.unknown().optional().meta(documentation);

export const toolPayloadInput = z.looseObject({
  profile: profileName,
  target: unchecked({ type: 'string', enum: TARGETS }),
  operations: unchecked({ type: 'array', items: { $ref: '#/components/schemas/Operation' } }),
  action: unchecked({ type: 'string', enum: ACTIONS, description: 'For one operation, in place of "operations".' }),
  content: unchecked({ type: 'string' }),
  old_text: unchecked({ type: 'string' }),
});

const texts = z.array(z.string()).optional();
const textByNumber = z.record(z.string(), z.string()).optional();

/** Hermes's keys, plus `code`, `revision` and `warnings`. */
export const toolResult = z
  .object({
    success: z.boolean(),
    code: z.string(),
    error: z.string().optional(),
    message: z.string().optional(),
    done: z.boolean().optional(),
    target: target.optional(),
    usage: z.string().optional(),
    entry_count: z.number().optional(),
    current_entries: texts,
    closest_entries: texts,
    matches: texts,
    staged: z.boolean().optional(),
    pending_id: z.string().optional(),
    revision: z.number().optional(),
    warnings: texts,
    removed_entry: z.string().optional(),
    replaced_entry: z.string().optional(),
    patched_entry_before: z.string().optional(),
    patched_entry_after: z.string().optional(),
    removed_entries: textByNumber,
    replaced_entries: textByNumber,
    patched_entries: textByNumber,
    patched_entries_after: textByNumber,
  })
  .meta({ id: 'ToolResult' });

export const saveInput = storeInput.extend({ operations });

export const repairInput = storeInput.extend({
  encoding: z.enum(ENCODINGS).optional().describe('Overrides the guess.'),
  hash: z.string().optional().describe("The preview's hash. If the file has changed since, nothing is written."),
});

export const repairPlan = z.object({
  encoding: z.enum(ENCODINGS).optional().describe('Set when the file is converted.'),
  split: z.boolean(),
  entries: z.array(z.string()),
  used: z.number(),
  limit: z.number(),
  hash: z.string(),
  revision: z.number().optional(),
});

export type ToolResult = z.infer<typeof toolResult>;
export type StoreView = z.infer<typeof storeView>;
export type RepairInput = z.infer<typeof repairInput>;
export type RepairPlan = z.infer<typeof repairPlan>;
export type SaveInput = z.infer<typeof saveInput>;
