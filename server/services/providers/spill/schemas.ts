import { z } from 'zod';
import { problem, profileInput, timestamp } from '../../schemas';

const count = (lowest: number) => z.number().int().min(lowest).max(100_000_000);

const settings = z.object({
  enabled: z.boolean().describe('hooks.output_spill.enabled. False turns all spilling off.'),
  maxChars: count(1).describe('hooks.output_spill.max_chars'),
  previewHead: count(0).describe('hooks.output_spill.preview_head'),
  previewTail: count(0).describe('hooks.output_spill.preview_tail'),
  prefetchSpill: z.boolean().describe('memory.prefetch_spill_enabled'),
  directory: z.string().max(1000).describe('hooks.output_spill.directory. Empty restores the default.'),
});

export const spillView = settings.extend({
  maxChars: z.number(),
  previewHead: z.number(),
  previewTail: z.number(),
  directory: z.string(),
  threshold: z.number().nullable().describe('The longest recall that reaches the model whole. Null: no limit.'),
  problem: problem.optional(),
});
export const spillUpdateInput = profileInput.extend({ values: settings.partial().strict() });
export const spillUpdated = spillView.extend({ restartNeeded: z.boolean() });

const fileName = z.string().min(1).max(300);
const spillFile = z.object({
  session: z.string(),
  name: z.string(),
  path: z.string(),
  bytes: z.number(),
  modifiedAt: timestamp,
});
export const spillFileList = z.object({ directory: z.string(), files: z.array(spillFile), bytes: z.number() });
export const spillFileInput = profileInput.extend({ name: fileName });
export const spillFileText = spillFile.extend({ text: z.string(), chars: z.number() });
export const clearInput = profileInput.extend({
  name: fileName.optional().describe('One file.'),
  all: z.boolean().default(false).describe('Every file.'),
});
export const cleared = z.object({ removed: z.number(), bytes: z.number() });

export type SpillView = z.infer<typeof spillView>;
export type SpillUpdateInput = z.infer<typeof spillUpdateInput>;
export type SpillFileList = z.infer<typeof spillFileList>;
export type SpillFileInput = z.infer<typeof spillFileInput>;
export type ClearInput = z.infer<typeof clearInput>;
