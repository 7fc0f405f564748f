import { readConfig } from '@/server/hermes/config';
import type { ConfigChanges } from '@/server/hermes/config-edit';
import { asNameList } from '@/server/hermes/memory-settings';
import { resolveProfile } from '@/server/hermes/profiles';
import { SETTING_NAMES, SETTINGS } from '@/server/rules/settings';
import type { Context } from '../context';
import { readSettings } from './read-settings';
import type { SettingsWrite, UpdateSettingsInput } from './schemas';
import { writeConfigValues } from './write-config';

export async function updateSettings(ctx: Context, input: UpdateSettingsInput): Promise<SettingsWrite> {
  const profile = resolveProfile(ctx.home, input.profile);
  const { toolsetDisabled, ...plain } = input.values;
  const changes: ConfigChanges = {};
  for (const name of SETTING_NAMES) {
    const value = name === 'toolsetDisabled' ? undefined : plain[name];
    if (value !== undefined) changes[SETTINGS[name].key] = value;
  }

  // This one is a name in a list, whose other names must stay.
  const { key } = SETTINGS.toolsetDisabled;
  const toolsets = asNameList(readConfig(profile, ctx.env).get(key));
  if (toolsetDisabled !== undefined && toolsetDisabled !== toolsets.includes('memory')) {
    changes[key] = toolsetDisabled ? [...toolsets, 'memory'] : toolsets.filter((name) => name !== 'memory');
  }
  const { backup } = await writeConfigValues(ctx, profile, changes);
  return { ...readSettings(ctx, input), backup };
}
