import { readCatalog, removalOf } from '@/server/hermes/plugin-catalog';
import { findPlugin } from '@/server/hermes/plugins';
import { resolveProfile } from '@/server/hermes/profiles';
import { isProviderName, PROVIDER_NAMES } from '@/server/rules/providers/names';
import type { Context } from '../../context';
import type { ProfileInput } from '../../schemas';
import { surveyProfile } from '../active-provider';
import type { PluginList } from './schemas';

/** The eight, and any other memory plugin that is installed or in the catalog. */
export function listPlugins(ctx: Context, input: ProfileInput): PluginList {
  const { profile, install, plugins, active, disabled } = surveyProfile(ctx, resolveProfile(ctx.home, input.profile));
  const catalog = readCatalog(profile, install);
  const names = new Set([
    ...PROVIDER_NAMES,
    ...plugins.map(({ name, catalogName }) => catalogName ?? name),
    ...catalog.entries.filter(({ category }) => category === 'memory').map(({ name }) => name),
  ]);
  return {
    plugins: [...names].map((name) => {
      const plugin = findPlugin(plugins, name);
      const entry = catalog.entries.find((one) => one.name === name);
      return {
        name,
        bundled: plugin?.bundled ?? false,
        installed: plugin !== undefined,
        active: active === (plugin?.name ?? name),
        disabled: disabled.includes(plugin?.name ?? name),
        hasAdapter: isProviderName(name),
        version: plugin?.version,
        revision: plugin?.revision,
        inCatalog: entry !== undefined,
        catalogVersion: entry?.version,
        removed: removalOf(catalog, name),
      };
    }),
    catalog: { path: catalog.path, updatedAt: catalog.updatedAt, skipped: catalog.skipped },
  };
}
