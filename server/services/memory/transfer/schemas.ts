import { z } from 'zod';
import { ENCODINGS } from '@/server/rules/encoding-names';
import { MAX_OPERATIONS } from '@/server/rules/limits';
import { problem, profileInput, profileName, storeInput, target, timestamp } from '../../schemas';

export const transferInput = storeInput.extend({
  entries: z.array(z.string()).min(1).max(MAX_OPERATIONS).describe('Each a whole entry, or a part that names one.'),
  toProfile: profileName,
  toTarget: target,
  move: z.boolean().default(false).describe('Remove the entries once the destination holds them.'),
  exact: z.boolean().default(false).describe('Accept whole entries only.'),
});
export const transferResult = z.object({
  entries: z.array(z.string()),
  added: z.number(),
  removed: z.number(),
  revision: z.number().optional().describe('In the destination. Undoing it takes back both halves of a move.'),
});

export const exportInput = profileInput.extend({ target: target.optional() });
export const memoryExport = z.object({
  format: z.literal('memdesk-memory'),
  version: z.literal(1),
  profile: z.string().optional(),
  exportedAt: timestamp.optional(),
  stores: z.object({ memory: z.array(z.string()).optional(), user: z.array(z.string()).optional() }),
});

export const importInput = profileInput.extend({
  content: z.string().describe('A memdesk export, or the text of a MEMORY.md or USER.md.'),
  base64: z.boolean().optional().describe("Whether `content` is the file's bytes in Base64, in any text encoding."),
  encoding: z.enum(ENCODINGS).optional().describe('With `base64`: overrides the guess.'),
  target: target
    .optional()
    .describe('Where plain text goes (by default "memory"), or which store of an export to take.'),
  textTarget: target.optional().describe('Where plain text goes without a `target`. An export ignores it.'),
  mode: z.enum(['merge', 'replace']).default('merge'),
  dryRun: z.boolean().default(false),
});

const storeImport = z.object({
  target,
  added: z.array(z.string()),
  removed: z.array(z.string()),
  alreadyPresent: z.number(),
  usedAfter: z.number(),
  limit: z.number(),
  problem: problem.optional().describe('In a preview: why the import would be refused.'),
  revision: z.number().optional(),
});
export const importReport = z.object({
  applied: z.boolean(),
  encoding: z.enum(ENCODINGS).optional().describe('With `base64`: how the bytes were read.'),
  stores: z.array(storeImport),
});

export type TransferInput = z.infer<typeof transferInput>;
export type TransferResult = z.infer<typeof transferResult>;
export type ExportInput = z.infer<typeof exportInput>;
export type MemoryExport = z.infer<typeof memoryExport>;
export type ImportInput = z.infer<typeof importInput>;
export type StoreImport = z.infer<typeof storeImport>;
export type ImportReport = z.infer<typeof importReport>;
