import fs from 'node:fs';
import path from 'node:path';
import { readConfig } from '@/server/hermes/config';
import { findInstall } from '@/server/hermes/install';
import { asNameList } from '@/server/hermes/memory-settings';
import { findPlugin, isUsedByHermes, listMemoryPlugins } from '@/server/hermes/plugins';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { EMBEDDED_PROVIDER, isProviderName, type ProviderName } from '@/server/rules/providers/names';
import type { Context } from '../context';

export type Survey = ReturnType<typeof surveyProfile>;

export const PROVIDER_KEY = 'memory.provider';
export const DISABLED_KEY = 'plugins.disabled';

/** What a profile's files say about its providers. It loads no adapter and contacts nothing. */
export function surveyProfile(ctx: Context, which: Profile | string) {
  const profile = typeof which === 'string' ? resolveProfile(ctx.home, which) : which;
  const config = readConfig(profile, ctx.env);
  const install = findInstall(ctx.home, ctx.env);
  const plugins = listMemoryPlugins(profile, install);
  const usedByHermes = isUsedByHermes(ctx.home, profile, install);
  const named = config.get(PROVIDER_KEY);
  const active = (typeof named === 'string' && named.trim()) || undefined;
  const fallback = usedByHermes || config.problem ? undefined : EMBEDDED_PROVIDER;
  const candidates = active ? [active, findPlugin(plugins, active)?.catalogName] : [fallback];
  return {
    profile,
    config,
    install,
    plugins,
    usedByHermes,
    /** What `memory.provider` says. */
    active,
    /** The adapter that serves this profile. */
    inUse: candidates.find(isProviderName),
    disabled: asNameList(config.get(DISABLED_KEY)),
    earlyHermes: install !== undefined && !fs.existsSync(path.join(install.directory, 'plugin-catalog')),
  };
}

/** The provider that a profile's agent recalls from. Where Hermes is not used, that is Holographic by default. */
export function activeProvider(ctx: Context, profile: Profile): ProviderName | undefined {
  return surveyProfile(ctx, profile).inUse;
}

/** How a plugin stands in a profile, whether or not it is there. */
export function describePlugin({ plugins, disabled }: Survey, name: string) {
  const plugin = findPlugin(plugins, name);
  const { bundled = false, version } = plugin ?? {};
  return { bundled, installed: plugin !== undefined, disabled: disabled.includes(plugin?.name ?? name), version };
}
