import { readConfig } from '@/server/hermes/config';
import type { ConfigChanges } from '@/server/hermes/config-edit';
import { asNameList, platformToolsetsKey, readMemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile } from '@/server/hermes/profiles';
import { AppError } from '@/server/rules/errors';
import { SETTING_NAMES, SETTINGS } from '@/server/rules/settings/keys';
import type { Context } from '../context';
import { readSettings } from './read-settings';
import type { SettingsWrite, UpdateSettingsInput } from './schemas';
import { writeConfigValues } from './write-config';

export async function updateSettings(ctx: Context, input: UpdateSettingsInput): Promise<SettingsWrite> {
  const profile = resolveProfile(ctx.home, input.profile);
  const { toolsetDisabled, toolsetOnFor = [], ...plain } = input.values;
  const config = readConfig(profile, ctx.env);
  const changes: ConfigChanges = {};
  for (const name of SETTING_NAMES) {
    const value = name === 'toolsetDisabled' ? undefined : plain[name];
    if (value !== undefined) changes[SETTINGS[name].key] = value;
  }

  // This one is a name in a list, whose other names must stay.
  const { key } = SETTINGS.toolsetDisabled;
  const toolsets = asNameList(config.get(key));
  if (toolsetDisabled !== undefined && toolsetDisabled !== toolsets.includes('memory')) {
    changes[key] = toolsetDisabled ? [...toolsets, 'memory'] : toolsets.filter((name) => name !== 'memory');
  }
  const { toolsetOffFor } = readMemorySettings(profile, ctx.env);
  for (const platform of toolsetOnFor) {
    const list = config.get(platformToolsetsKey(platform));
    if (!Array.isArray(list)) {
      const message = `config.yaml has no list of toolsets for '${platform}', so Hermes's default applies there.`;
      throw new AppError('invalid_input', message);
    }
    if (toolsetOffFor.includes(platform)) changes[platformToolsetsKey(platform)] = [...(list as unknown[]), 'memory'];
  }
  const { backup } = await writeConfigValues(ctx, profile, changes);
  return { ...readSettings(ctx, input), backup };
}
