import { z } from 'zod';
import { problem, profileInput, timestamp } from '../../schemas';

const catalogEntry = z
  .object({
    name: z.string(),
    repo: z.string(),
    sha: z.string(),
    subdir: z.string().optional(),
    version: z.string().optional(),
    title: z.string().optional(),
    tier: z.string().optional(),
    maintainer: z.string().optional(),
    description: z.string(),
    disclosure: z.string().optional(),
    knownIssues: z.array(z.string()),
    requiresEnv: z.array(z.string()),
  })
  .meta({ id: 'CatalogEntry' });

const pluginView = z.object({
  name: z.string(),
  bundled: z.boolean(),
  installed: z.boolean(),
  active: z.boolean(),
  disabled: z.boolean(),
  hasAdapter: z.boolean(),
  version: z.string().optional(),
  revision: z.string().optional(),
  inCatalog: z.boolean(),
  catalogVersion: z.string().optional(),
  removed: z.string().optional().describe('Why it was taken out of the catalog.'),
});

export const pluginList = z.object({
  plugins: z.array(pluginView),
  catalog: z.object({ path: z.string().optional(), updatedAt: timestamp.optional(), skipped: z.array(z.string()) }),
});

export const pluginInput = profileInput.extend({ name: z.string().trim().toLowerCase().min(1).max(200) });
export const installPlan = z.object({
  name: z.string(),
  state: z.enum(['bundled', 'installed', 'absent']),
  entry: catalogEntry.optional(),
  active: z.boolean().describe('It is the active provider already.'),
  replaces: z.string().optional().describe('The active provider, whose place it takes unless "activate" is false.'),
  blocker: problem.optional().describe('Why it cannot be installed just now.'),
});

export const installInput = pluginInput.extend({
  activate: z.boolean().default(true),
  force: z.boolean().default(false).describe('Install again over an installed copy.'),
  sha: z.string().optional().describe('The pin that was reviewed. If the catalog has another by now, nothing is run.'),
  replaces: z
    .string()
    .nullable()
    .optional()
    .describe('The provider that was agreed to go, or null for none. If it would be another, nothing is run.'),
});
const installResult = z.object({
  name: z.string(),
  outcome: z.enum(['installed', 'already_installed', 'bundled']),
  directory: z.string(),
  version: z.string().optional(),
  revision: z.string().optional(),
  atPin: z.boolean().describe('The installed commit is the one in the catalog that was shown.'),
  active: z.boolean(),
  replaced: z.string().optional().describe('The provider that was active until this install.'),
  restartNeeded: z.boolean(),
});
const installJob = z.object({
  name: z.string(),
  status: z.enum(['running', 'done', 'failed']),
  replaces: z.string().optional().describe('The provider whose place it takes once it is installed.'),
  lines: z.array(z.string()),
  result: installResult.optional(),
  problem: problem.optional(),
});
export const installProgress = z.object({ job: installJob.nullable() });

export type PluginList = z.infer<typeof pluginList>;
export type PluginInput = z.infer<typeof pluginInput>;
export type InstallPlan = z.infer<typeof installPlan>;
export type InstallInput = z.infer<typeof installInput>;
export type InstallResult = z.infer<typeof installResult>;
export type InstallJob = z.infer<typeof installJob>;
