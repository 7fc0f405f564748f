import { z } from 'zod';
import { OPTION_TYPES } from '@/server/rules/install/config-options';
import { profileName } from '../../schemas';
import { fileDiff, noticeView } from '../update/schemas';

const option = z
  .object({
    key: z.string(),
    type: z.enum(OPTION_TYPES),
    default: z.string().describe('As JSON.'),
    previousDefault: z.string().optional(),
    value: z.string().optional().describe("What the profile's config sets, as JSON, with secrets masked."),
  })
  .meta({ id: 'ConfigOption' });

export const configReport = z.object({
  profile: z.string(),
  version: z.number().optional().describe('Absent when the profile has no config.yaml, which counts as current.'),
  latest: z.number().optional(),
  behind: z.boolean().optional().describe('Absent when the install does not say which version it is at.'),
  hasDefaults: z.boolean().describe("False when Hermes's defaults could not be read, so that no option is listed."),
  comparedWith: z.string().optional().describe('The earlier release against which options are new or changed.'),
  new: z.array(option),
  skipped: z.array(option),
  changed: z.array(option).describe('Their default has changed.'),
  overridden: z.array(option),
});

export const migrationReport = z.object({
  migrated: z.boolean().describe('False when the config was current, and nothing was run.'),
  restorePoint: z.string().optional(),
  diffs: z.array(fileDiff),
  log: z.array(z.string()),
  notices: z.array(noticeView),
  config: configReport,
});

const key = z.string().min(1).max(300);

export const optionsInput = z.object({
  profile: profileName,
  set: z
    .record(key, z.string().max(10_000))
    .default({})
    .describe('Values as typed, such as "true", "30" or "[\\"a\\"]".'),
  skip: z.array(key).max(2000).default([]),
});

export type ConfigOption = z.infer<typeof option>;
export type ConfigReport = z.infer<typeof configReport>;
export type MigrationReport = z.infer<typeof migrationReport>;
export type OptionsInput = z.infer<typeof optionsInput>;
