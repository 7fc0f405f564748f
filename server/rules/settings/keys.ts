import { STORES } from '../targets';
import { parseWholeNumber } from '../text';

/** When a running Hermes notices a new value. */
export const EFFECTS = ['next_write', 'next_session'] as const;

export const MAX_CHAR_LIMIT = 1_000_000;

/** The settings that memdesk edits, with the config key behind each. */
export const SETTINGS = {
  memoryEnabled: { key: 'memory.memory_enabled', default: true, effect: 'next_session' },
  userEnabled: { key: 'memory.user_profile_enabled', default: true, effect: 'next_session' },
  memoryLimit: { key: 'memory.memory_char_limit', default: STORES.memory.defaultLimit, effect: 'next_session' },
  userLimit: { key: 'memory.user_char_limit', default: STORES.user.defaultLimit, effect: 'next_session' },
  memoryApproval: { key: 'memory.write_approval', default: false, effect: 'next_write' },
  skillsApproval: { key: 'skills.write_approval', default: false, effect: 'next_write' },
  toolsetDisabled: { key: 'agent.disabled_toolsets', default: false, effect: 'next_session' },
  reviewEnabled: { key: 'auxiliary.background_review.enabled', default: true, effect: 'next_session' },
  reviewMemoryEvery: { key: 'memory.nudge_interval', default: 10, effect: 'next_session' },
  reviewSkillsEvery: { key: 'skills.creation_nudge_interval', default: 10, effect: 'next_session' },
  reviewNotices: { key: 'display.memory_notifications', default: true, effect: 'next_session' },
} as const;

export type SettingName = keyof typeof SETTINGS;
export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

export function parseLimit(text: string, least = 1): number | undefined {
  const limit = parseWholeNumber(text);
  return limit !== undefined && limit >= least && limit <= MAX_CHAR_LIMIT ? limit : undefined;
}

/** An interval of 0 means never. */
export function leastOf(name: SettingName): number {
  return name === 'reviewMemoryEvery' || name === 'reviewSkillsEvery' ? 0 : 1;
}
