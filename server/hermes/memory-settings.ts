import { toProblem, type Problem } from '@/server/rules/errors';
import { SETTINGS } from '@/server/rules/settings/keys';
import { STORES, TARGETS, type Target } from '@/server/rules/targets';
import type { Environment } from '@/server/system/environment';
import { configPath, invalidConfig, readConfig, type Config } from './config';
import type { Profile } from './profiles';

export const STORE_KEYS = {
  memory: { enabled: SETTINGS.memoryEnabled.key, limit: SETTINGS.memoryLimit.key },
  user: { enabled: SETTINGS.userEnabled.key, limit: SETTINGS.userLimit.key },
} as const satisfies Record<Target, unknown>;

/** The toolsets that hold the memory tool: its own, and the bundles. */
const WITH_MEMORY_TOOL = /^(memory|coding|all|\*|hermes-(?!webhook$).+)$/;
/** A webhook has no memory tool unless it is given one, and a cron run has no memory at all. */
const PLATFORMS_WITHOUT_MEMORY = ['webhook', 'cron'];
const CLI_SOURCES = ['tui', 'desktop', 'oneshot'];

export interface MemorySettings {
  stores: Record<Target, { enabled: boolean; limit: number }>;
  writeApproval: boolean;
  skillsWriteApproval: boolean;
  toolsetDisabled: boolean;
  /** The platforms whose own list of toolsets leaves the memory tool out, as `hermes tools disable memory` does. */
  toolsetOffFor: string[];
  /** Set when the config or a limit in it cannot be read. Defaults stand in, and writes are refused. */
  problem?: Problem;
}

export function readMemorySettings(profile: Profile, env: Environment): MemorySettings {
  const config = readConfig(profile, env);
  const limitOf = (target: Target) =>
    asWholeNumber(config.get(STORE_KEYS[target].limit) ?? STORES[target].defaultLimit);
  const store = (target: Target) => ({
    enabled: asFlag(config.get(STORE_KEYS[target].enabled), true),
    limit: limitOf(target) ?? STORES[target].defaultLimit,
  });
  const badLimit = TARGETS.find((target) => limitOf(target) === undefined);
  const key = badLimit && STORE_KEYS[badLimit].limit;
  return {
    stores: { memory: store('memory'), user: store('user') },
    writeApproval: asApproval(config.get(SETTINGS.memoryApproval.key)),
    skillsWriteApproval: asApproval(config.get(SETTINGS.skillsApproval.key)),
    toolsetDisabled: asNameList(config.get(SETTINGS.toolsetDisabled.key)).includes('memory'),
    toolsetOffFor: config.namesIn('platform_toolsets').filter((platform) => lacksMemoryTool(config, platform)),
    problem:
      config.problem ??
      (key && toProblem(invalidConfig(configPath(profile), `${key} is not a whole number`, { kind: 'number', key }))),
  };
}

export function platformToolsetsKey(platform: string): string {
  return `platform_toolsets.${platform}`;
}

/** The platform whose toolsets a conversation from this source was given. */
export function platformOf(source: string): string {
  return CLI_SOURCES.includes(source) ? 'cli' : source;
}

/** Anything but a list means the platform's default bundle. */
function lacksMemoryTool(config: Config, platform: string): boolean {
  const toolsets = config.get(platformToolsetsKey(platform));
  if (!Array.isArray(toolsets) || PLATFORMS_WITHOUT_MEMORY.includes(platform)) return false;
  return !toolsets.some((name) => WITH_MEMORY_TOOL.test(String(name)));
}

export function asFlag(value: unknown, fallback: boolean): boolean {
  if (value === undefined || value === null) return fallback;
  return typeof value === 'string' ? /^(1|true|yes|on)$/i.test(value.trim()) : Boolean(value);
}

export function asWholeNumber(value: unknown): number | undefined {
  const number =
    typeof value === 'string' && /^\d[\d_]*$/.test(value.trim()) ? Number(value.replaceAll('_', '')) : value;
  return typeof number === 'number' && Number.isSafeInteger(number) && number >= 0 ? number : undefined;
}

/** Unlike the enable flags, the number 1 is off here, and two more words are on. */
function asApproval(value: unknown): boolean {
  return typeof value === 'string' ? /^(1|true|yes|on|approve|enabled)$/i.test(value.trim()) : value === true;
}

/** A list, one bare name, or a string that holds a Python list. Hermes does not split on commas. */
export function asNameList(value: unknown): string[] {
  if (Array.isArray(value)) return value.map((item) => String(item).trim());
  if (typeof value !== 'string' || value.trim() === '') return [];
  if (!value.trim().startsWith('[')) return [value.trim()];
  return Array.from(value.matchAll(/['"]([^'"]*)['"]/g), ([, name = '']) => name.trim());
}

/** When Hermes forks itself after a reply to save what it has learnt, as the config has it. */
export function readReviewSettings(config: Config) {
  const every = (name: 'reviewMemoryEvery' | 'reviewSkillsEvery') => {
    const written = config.get(SETTINGS[name].key);
    return Number(written) < 0 ? 0 : (asWholeNumber(written) ?? SETTINGS[name].default);
  };
  const notices = config.get(SETTINGS.reviewNotices.key);
  return {
    reviewEnabled: asFlag(config.get(SETTINGS.reviewEnabled.key), true),
    reviewMemoryEvery: every('reviewMemoryEvery'),
    reviewSkillsEvery: every('reviewSkillsEvery'),
    reviewNotices: notices !== false && !(typeof notices === 'string' && /^off$/i.test(notices)),
  };
}

/** Undefined while the review runs on the chat's own model, as it does unless both a provider and a model are named. */
export function readReviewModel(config: Config): string | undefined {
  const [provider, model] = ['provider', 'model'].map((key) => {
    const value = config.get(`auxiliary.background_review.${key}`);
    return typeof value === 'string' ? value.trim() : '';
  });
  return provider && provider !== 'auto' && model ? `${model} (${provider})` : undefined;
}
