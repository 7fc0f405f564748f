import { configPath, readConfig, readConfigText } from '@/server/hermes/config';
import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings, readReviewModel, readReviewSettings } from '@/server/hermes/memory-settings';
import { resolveProfile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { findDuplicateKeys } from '@/server/hermes/yaml';
import { orNothing } from '@/server/rules/errors';
import { countUsed } from '@/server/rules/memory/entries';
import { hasChange } from '@/server/rules/release';
import { SETTING_NAMES, SETTINGS, type SettingName } from '@/server/rules/settings/keys';
import type { Target } from '@/server/rules/targets';
import type { Context } from '../context';
import type { ProfileInput } from '../schemas';
import type { SettingsView } from './schemas';

/** The memory settings in force, and where each comes from. Nothing else of the config is shown. */
export function readSettings(ctx: Context, input: ProfileInput): SettingsView {
  const profile = resolveProfile(ctx.home, input.profile);
  const config = readConfig(profile, ctx.env);
  const inForce = readMemorySettings(profile, ctx.env);
  const values: Record<SettingName, boolean | number> = {
    memoryEnabled: inForce.stores.memory.enabled,
    userEnabled: inForce.stores.user.enabled,
    memoryLimit: inForce.stores.memory.limit,
    userLimit: inForce.stores.user.limit,
    memoryApproval: inForce.writeApproval,
    skillsApproval: inForce.skillsWriteApproval,
    toolsetDisabled: inForce.toolsetDisabled,
    ...readReviewSettings(config),
  };
  // The Memory page explains an unreadable store. Its settings can still be changed.
  const usedIn = (target: Target) => orNothing(() => countUsed(readEntries(profile, target)));
  const path = configPath(profile);
  const duplicateKeys = config.problem ? [] : findDuplicateKeys(readConfigText(path));
  return {
    path,
    settings: SETTING_NAMES.map((name) => ({
      name,
      ...SETTINGS[name],
      value: values[name],
      source: config.sourceOf(SETTINGS[name].key),
      ambiguous: isAmbiguous(name, config.get(SETTINGS[name].key), values[name]),
      ignored: name === 'reviewEnabled' && !hasChange(readRelease(ctx), 'reviewSwitch'),
    })),
    used: { memory: usedIn('memory'), user: usedIn('user') },
    problem: inForce.problem,
    editable: !config.problem,
    duplicateKeyLine: duplicateKeys[0]?.line,
    duplicateKeys,
    toolsetOffFor: inForce.toolsetOffFor,
    reviewModel: readReviewModel(config),
  };
}

/** Older versions take a blank enable flag for off and any text for on, and cannot use a quoted limit. */
function isAmbiguous(name: SettingName, written: unknown, value: boolean | number): boolean {
  if (written === undefined) return false;
  if (typeof value === 'number') return written !== value;
  return (name === 'memoryEnabled' || name === 'userEnabled') && Boolean(written) !== value;
}
