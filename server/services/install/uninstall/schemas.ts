import { z } from 'zod';
import { noticeView } from '../update/schemas';

export const uninstallPlanInput = z.object({
  full: z.boolean().default(false).describe('Also delete the home: memory, conversations, config and keys.'),
  exportTo: z
    .string()
    .min(1)
    .max(4000)
    .optional()
    .describe('A new folder outside the home. Default: one in your own home folder.'),
  conversations: z.boolean().default(true).describe('False leaves state.db out of the export.'),
});

export const uninstallInput = uninstallPlanInput.extend({
  confirm: z.string().max(200).describe('"uninstall", or "delete everything" with `full`.'),
});

const itemKind = z.enum(['code', 'runtime', 'launcher', 'data']);

export const uninstallPlan = z.object({
  items: z.array(z.object({ kind: itemKind, path: z.string(), bytes: z.number(), remove: z.boolean() })),
  exportTo: z.string(),
  exportBytes: z.number(),
  usesUninstaller: z.boolean().describe("Hermes's own uninstaller is tried first."),
  gateways: z.array(z.string()),
  phrase: z.string().describe('What `confirm` must be.'),
});

export const uninstallReport = z.object({
  exportedTo: z.string(),
  removed: z.array(z.string()),
  kept: z.array(z.string()),
  log: z.array(z.string()),
  notices: z.array(noticeView),
});

export type UninstallPlanInput = z.infer<typeof uninstallPlanInput>;
export type ExportScope = Pick<UninstallPlanInput, 'full' | 'conversations'>;
export type UninstallInput = z.infer<typeof uninstallInput>;
export type UninstallPlan = z.infer<typeof uninstallPlan>;
export type UninstallReport = z.infer<typeof uninstallReport>;
