import { configPath, readConfigText } from '@/server/hermes/config';
import type { MemorySettings } from '@/server/hermes/memory-settings';
import type { Profile } from '@/server/hermes/profiles';
import { findDuplicateKeys } from '@/server/hermes/yaml';
import { STORES, TARGETS } from '@/server/rules/targets';
import type { Context } from '../../context';
import { findDamage } from '../../settings/find-damage';
import { attempt, type Finding } from '../findings';

/** Can Hermes read the config, does it say what its owner wrote, and does it leave memory on? */
export async function checkConfig(ctx: Context, profile: Profile, settings: MemorySettings): Promise<Finding[]> {
  const { problem, stores, toolsetDisabled, toolsetOffFor } = settings;
  const edit = { action: 'edit_config', path: configPath(profile) } as const;
  const damaged = [await attempt(() => checkValues(ctx, profile))].flat();
  if (problem) {
    const values = { reason: problem.message };
    return [{ status: 'problem', code: 'config_broken', values, problem, fix: edit }, ...damaged];
  }
  const found = TARGETS.filter((target) => !stores[target].enabled).map((target): Finding => ({
    status: 'warning',
    code: 'settings_store_off',
    values: { file: STORES[target].fileName },
    fix: { action: 'enable', values: { [`${target}Enabled`]: true } },
  }));
  const enableTool = { action: 'enable', values: { toolsetDisabled: false } } as const;
  if (toolsetDisabled) found.push({ status: 'warning', code: 'settings_toolset_off', fix: enableTool });
  found.push(...toolsetOffFor.map((platform) => platformsOff([platform])), ...damaged);
  for (const duplicate of findDuplicateKeys(readConfigText(edit.path))) {
    found.push({ status: 'warning', code: 'config_duplicate_key', values: { ...duplicate }, fix: edit });
  }
  return found.length > 0 ? found : [{ status: 'ok', code: 'config_ok' }];
}

export function platformsOff(platforms: string[]): Finding {
  const fix = { action: 'enable', values: { toolsetOnFor: platforms } } as const;
  return { status: 'warning', code: 'settings_platform_off', values: { platforms: platforms.join(', ') }, fix };
}

async function checkValues(ctx: Context, profile: Profile): Promise<Finding[]> {
  return (await findDamage(ctx, profile)).map(({ key, now, original }): Finding => {
    if (!original) return { status: 'problem', code: 'config_nan', values: { key } };
    const values = { key, now, was: original.shown };
    return { status: 'problem', code: 'config_damaged', values, fix: { action: 'repair_config', key } };
  });
}
