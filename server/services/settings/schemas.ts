import { z } from 'zod';
import { EFFECTS, MAX_CHAR_LIMIT, SETTING_NAMES } from '@/server/rules/settings/keys';
import { problem, profileInput, timestamp } from '../schemas';

const value = z.union([z.boolean(), z.number()]);
const limit = z.number().int().min(1).max(MAX_CHAR_LIMIT);
const interval = z.number().int().min(0).max(MAX_CHAR_LIMIT).describe('0 means never.');

const setting = z.object({
  name: z.enum(SETTING_NAMES),
  key: z.string().describe('The dotted key in config.yaml.'),
  value: value.describe('The value in force.'),
  default: value,
  source: z.enum(['default', 'profile', 'managed']),
  effect: z.enum(EFFECTS).describe('When a running Hermes notices a change.'),
  ambiguous: z.boolean().describe('Written in a way that Hermes versions read differently. Setting it mends that.'),
  ignored: z.boolean().describe('The installed Hermes is too old to read it.'),
});

export const settingsView = z.object({
  path: z.string(),
  settings: z.array(setting),
  used: z.object({ memory: z.number().optional(), user: z.number().optional() }),
  problem: problem.optional().describe('Set when the config, or a limit in it, cannot be read.'),
  editable: z.boolean().describe('False when the config does not parse. Hermes then starts with approval off.'),
  duplicateKeyLine: z.number().optional().describe('Newer versions of Hermes refuse a config that repeats a key.'),
  duplicateKeys: z.array(z.object({ key: z.string(), firstLine: z.number(), line: z.number() })),
  toolsetOffFor: z.array(z.string()).describe('The platforms whose own toolsets leave the memory tool out.'),
  reviewModel: z.string().optional().describe("Absent while the background review runs on the chat's own model."),
});

export const updateSettingsInput = profileInput.extend({
  values: z
    .strictObject({
      memoryEnabled: z.boolean(),
      userEnabled: z.boolean(),
      memoryLimit: limit,
      userLimit: limit,
      memoryApproval: z.boolean(),
      skillsApproval: z.boolean(),
      toolsetDisabled: z.boolean(),
      reviewEnabled: z.boolean(),
      reviewMemoryEvery: interval,
      reviewSkillsEvery: interval,
      reviewNotices: z.boolean(),
      toolsetOnFor: z.array(z.string().min(1).max(64)).describe('Platforms to give the memory tool back to.'),
    })
    .partial()
    .refine((values) => Object.keys(values).length > 0, `Name at least one of: ${SETTING_NAMES.join(', ')}.`),
});

export const settingsWrite = settingsView.extend({
  backup: z.number().optional().describe('Restores the previous file. Absent when nothing had to change.'),
});

export const backupList = z.object({
  backups: z.array(
    z.object({
      id: z.number(),
      at: timestamp,
      cause: z.enum(['edit', 'restore']),
      keys: z.array(z.string()).describe('What the change that followed it set.'),
      restorable: z.boolean().describe('False once a text in it has been erased.'),
      differs: z.array(z.string()).describe('The keys that restoring it would change now.'),
      changedSince: z.boolean().describe('Restoring it would also take back later changes, and needs "force".'),
    }),
  ),
});

export const restoreConfigInput = profileInput.extend({
  id: z.number().int().positive().optional().describe('A backup. The latest, if absent.'),
  force: z.boolean().optional().describe('Restore even though the file has changed again since.'),
});

export const repairConfigInput = profileInput.extend({
  key: z.string().optional().describe('One damaged value, as the health check names it. All of them, if absent.'),
});

export const configRepair = z.object({
  repaired: z.array(z.object({ key: z.string(), value: z.string().describe('As YAML. A secret is masked.') })),
  unknown: z.array(z.string()).describe('The damaged keys that no backup has a value for. They stay as they are.'),
  backup: settingsWrite.shape.backup,
});

export const databaseStatus = z.object({
  path: z.string(),
  damage: problem.optional(),
  replacedAt: timestamp.optional().describe('When this server found the file gone, or another in its place.'),
});
export const databaseSetAside = z.object({ path: z.string().describe('Where the damaged file is now.') });

export type RepairConfigInput = z.infer<typeof repairConfigInput>;
export type ConfigRepair = z.infer<typeof configRepair>;
export type SettingsView = z.infer<typeof settingsView>;
export type UpdateSettingsInput = z.infer<typeof updateSettingsInput>;
export type SettingsWrite = z.infer<typeof settingsWrite>;
export type BackupList = z.infer<typeof backupList>;
export type RestoreConfigInput = z.infer<typeof restoreConfigInput>;
