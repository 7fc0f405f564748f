import { findPlugin } from '@/server/hermes/plugins';
import { isProviderName } from '@/server/rules/providers/names';
import { announceChange } from '../watcher';
import type { Context } from '../context';
import type { ProfileInput } from '../schemas';
import { writeConfigValues } from '../settings/write-config';
import { DISABLED_KEY, PROVIDER_KEY, surveyProfile } from './active-provider';
import { unknownProvider } from './open-provider';
import { describeProvider } from './provider-status';
import type { Activation } from './schemas';

/** Makes one provider the active one. Any installed memory plugin can be, with or without an adapter here. */
export async function activateProvider(ctx: Context, input: ProfileInput & { provider: string }): Promise<Activation> {
  const survey = surveyProfile(ctx, input.profile);
  const wanted = input.provider.trim().toLowerCase();
  const plugin = findPlugin(survey.plugins, wanted);
  if (!plugin && !isProviderName(wanted)) throw unknownProvider(input.provider);
  const name = plugin?.name ?? wanted;
  const enabling = survey.disabled.includes(name) && { [DISABLED_KEY]: survey.disabled.filter((one) => one !== name) };
  const { backup } = await writeConfigValues(ctx, survey.profile, { [PROVIDER_KEY]: name, ...enabling });
  announceChange(ctx, 'providers');

  const warnings: Activation['warnings'] = [];
  if (survey.usedByHermes && !plugin) warnings.push('not_installed');
  if (isProviderName(wanted) && !describeProvider(ctx, survey, wanted).configured) warnings.push('not_configured');
  const restartNeeded = survey.usedByHermes && backup !== undefined;
  return { active: name, previous: survey.active ?? null, warnings, restartNeeded };
}

/** Goes back to the built-in memory alone. What the provider holds stays there. */
export async function deactivateProvider(ctx: Context, input: ProfileInput): Promise<Activation> {
  const { profile, active, usedByHermes, config } = surveyProfile(ctx, input.profile);
  if (active !== undefined || config.problem) await writeConfigValues(ctx, profile, { [PROVIDER_KEY]: '' });
  announceChange(ctx, 'providers');
  return { active: null, previous: active ?? null, warnings: [], restartNeeded: usedByHermes && active !== undefined };
}
