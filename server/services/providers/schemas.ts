import { z } from 'zod';
import { MAX_OPERATIONS } from '@/server/rules/limits';
import {
  MAX_PROVIDER_QUERY_CHARS,
  MAX_PROVIDER_TEXT_CHARS,
  PROVIDER_NAMES,
  PROVIDER_NOTES,
  PROVIDER_OPERATIONS,
  SETTING_NAMES,
  type ProviderNote,
} from '@/server/rules/providers/names';
import { problem, profileInput, storeInput, target } from '../schemas';

const providerName = z.enum(PROVIDER_NAMES);
const settingName = z.enum(SETTING_NAMES);
const notBlank = (maxChars: number) => z.string().max(maxChars).regex(/\S/, 'It must not be blank');
const query = notBlank(MAX_PROVIDER_QUERY_CHARS);

export const providerInput = profileInput.extend({
  provider: z.string().min(1).max(200).default('active').describe('A provider\'s name, or "active".'),
});
const scopeInput = providerInput.extend({
  user: notBlank(200).optional().describe('Honcho, Mem0 and RetainDB: this user in place of the configured one.'),
});

const settingView = z.object({
  name: settingName,
  value: z.string().optional().describe('Never given for the key.'),
  isSet: z.boolean().describe('False when a default stands in, or nothing.'),
  source: z.string().optional().describe('The file and the name in it.'),
  inherited: z.boolean().describe("It comes from memdesk's own environment, which Hermes may not share."),
  savesTo: z.string().optional().describe('Where a new value would be written. Absent when it cannot be set here.'),
  removesFrom: z.string().optional().describe('For a key that can be removed from here: where it would be blanked.'),
});

export const healthView = z.object({
  provider: providerName,
  reachable: z.boolean(),
  milliseconds: z.number(),
  version: z.string().optional(),
  count: z.number().optional(),
  problem: problem.optional(),
});

const providerStatus = z
  .object({
    name: providerName,
    title: z.string(),
    bundled: z.boolean(),
    installed: z.boolean().describe('Hermes can load it in this profile, bundled or not.'),
    disabled: z.boolean().describe('It is listed in plugins.disabled.'),
    version: z.string().optional(),
    configured: z.boolean(),
    missing: z.array(settingName),
    active: z.boolean(),
    reachable: z.boolean().nullable().describe('Null unless it was checked.'),
    leavesMachine: z.enum(['yes', 'no', 'depends']),
    testedLive: z.boolean().describe('False when the adapter has run only against a stand-in.'),
    capabilities: z.record(z.enum(PROVIDER_OPERATIONS), z.boolean()),
    choosesUser: z.boolean(),
    listsUsers: z.boolean(),
    settings: z.array(settingView),
    notes: z.array(z.enum(Object.keys(PROVIDER_NOTES) as ProviderNote[])),
    problem: problem.optional(),
  })
  .meta({ id: 'ProviderStatus' });

export const statusInput = profileInput.extend({
  check: z.boolean().default(false).describe('Contact every configured provider.'),
});
export const statusView = z.object({
  profile: z.string(),
  active: z.string().nullable().describe('What memory.provider names, which can be a plugin with no adapter here.'),
  inUse: providerName.nullable().describe('What "active" stands for: Holographic, where Hermes is not used.'),
  usedByHermes: z.boolean(),
  providers: z.array(providerStatus),
  problem: problem.optional(),
});

export const activateInput = profileInput.extend({ provider: z.string().min(1).max(200) });
const restart = { restartNeeded: z.boolean().describe('A running Hermes keeps its old settings until it restarts.') };
export const activation = z.object({
  active: z.string().nullable(),
  previous: z.string().nullable(),
  warnings: z.array(z.enum(['not_installed', 'not_configured'])),
  ...restart,
});

export const configureInput = providerInput.extend({
  values: z.partialRecord(settingName, z.string().max(4096)),
  removeKey: z.boolean().optional().describe('Blanks the key in the place that it now comes from.'),
});
export const configured = z.object({ status: providerStatus, ...restart });

const memory = z
  .object({
    id: z.string(),
    text: z.string(),
    kind: z.string().optional(),
    score: z.number().optional(),
    createdAt: z.string().optional(),
    deletable: z.boolean(),
  })
  .meta({ id: 'ProviderMemory' });

export const listInput = scopeInput.extend({
  limit: z.number().int().min(1).max(100_000).default(1000),
  cursor: z
    .string()
    .regex(/^[1-9]\d{0,5}\.\d{1,6}$/, 'It must be the nextCursor of an earlier answer')
    .optional(),
});
export const memoryList = z.object({
  provider: providerName,
  items: z.array(memory),
  total: z.number().optional(),
  unindexed: z.number().optional().describe('Holographic: how many facts have no vector. See the reindex route.'),
  nextCursor: z.string().optional(),
  truncated: z.boolean().describe('The provider holds more than it is able to list.'),
});

export const searchInput = scopeInput.extend({ query, limit: z.number().int().min(1).max(100).default(20) });
export const searchResults = z.object({ provider: providerName, items: z.array(memory) });
export const userList = z.object({ users: z.array(z.string()) });

export const addInput = scopeInput.extend({
  text: notBlank(MAX_PROVIDER_TEXT_CHARS),
  target: target.default('memory'),
});
export const added = z.object({
  provider: providerName,
  outcome: z
    .enum(['stored', 'already_held', 'accepted'])
    .describe('"accepted": taken, but not yet readable as it was sent.'),
  id: z.string().optional(),
});

export const deleteInput = scopeInput.extend({ id: notBlank(2000) });
export const deleted = z.object({ provider: providerName, id: z.string() });
export const reindexed = z.object({ provider: providerName, indexed: z.number() });

export const moveOffer = z.object({
  available: z.boolean(),
  provider: providerName.optional(),
  title: z.string().optional(),
  leavesMachine: providerStatus.shape.leavesMachine.optional(),
  missesChinese: z.boolean().optional().describe("Hermes's own recall from it can miss Chinese text."),
  reason: problem.optional(),
});
export const moveInput = storeInput.extend({
  entries: z.array(z.string().min(1)).min(1).max(MAX_OPERATIONS),
  exact: z.boolean().default(true).describe('False lets a unique part of an entry name it.'),
});
export const moved = z.object({
  provider: providerName,
  moved: z.array(z.object({ text: z.string(), id: z.string() })),
  removed: z.number().describe('Fewer than were moved when an entry changed meanwhile, and so was left in the file.'),
  revision: z.number().optional(),
});

const sessionId = z.string().max(200).optional().describe('Names the folder of a spill file.');
export const recallInput = scopeInput.extend({
  query,
  sessionId,
  preview: z.boolean().default(false).describe('Write no spill file.'),
});
export const recalled = z.object({
  text: z.string().describe('What the model would get.'),
  chars: z.number().describe('The length before spilling, in code points.'),
  spilled: z.boolean(),
  path: z.string().nullable().describe('The spill file, if one was written.'),
  provider: providerName,
  threshold: z.number().nullable(),
});
export const recallPreview = recalled.extend({
  parts: z.object({ head: z.string(), middle: z.string(), tail: z.string() }).optional(),
});
export const previewInput = scopeInput.extend({ query });

export const recallArguments = z.object({
  query: query.describe('What you want to know, in a few words or a question.'),
  session_id: sessionId,
});
/** Documented, but checked by the service, so that a model gets a result that it can act on. */
export const recallToolInput = profileInput.extend({
  query: z.unknown().optional().meta({ type: 'string' }),
  session_id: z.unknown().optional().meta({ type: 'string' }),
});
export const recallToolResult = recalled.partial().extend({
  success: z.boolean(),
  code: z.string(),
  error: z.string().optional(),
});

export type ScopeInput = { profile: string; provider?: string; user?: string };
export type ProviderStatus = z.infer<typeof providerStatus>;
export type StatusView = z.infer<typeof statusView>;
export type HealthView = z.infer<typeof healthView>;
export type Activation = z.infer<typeof activation>;
export type ConfigureInput = z.infer<typeof configureInput>;
export type Configured = z.infer<typeof configured>;
export type MemoryList = z.infer<typeof memoryList>;
export type SearchResults = z.infer<typeof searchResults>;
export type Added = z.infer<typeof added>;
export type MoveOffer = z.infer<typeof moveOffer>;
export type MoveInput = z.input<typeof moveInput>;
export type Moved = z.infer<typeof moved>;
export type RecallPreview = z.infer<typeof recallPreview>;
export type RecallToolInput = z.infer<typeof recallToolInput>;
