import { readCatalog, removalOf } from '@/server/hermes/plugin-catalog';
import { findPlugin } from '@/server/hermes/plugins';
import { isProviderName, PROVIDER_NAMES } from '@/server/rules/providers/names';
import type { Context } from '../../context';
import type { ProfileInput } from '../../schemas';
import { describePlugin, surveyProfile } from '../active-provider';
import type { PluginList } from './schemas';

/** The eight, and any other memory plugin that is installed or in the catalog. */
export function listPlugins(ctx: Context, input: ProfileInput): PluginList {
  const survey = surveyProfile(ctx, input.profile);
  const { profile, install, plugins, active } = survey;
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
        ...describePlugin(survey, name),
        active: active === (plugin?.name ?? name),
        hasAdapter: isProviderName(name),
        revision: plugin?.revision,
        inCatalog: entry !== undefined,
        catalogVersion: entry?.version,
        removed: removalOf(catalog, name),
      };
    }),
    catalog: { path: catalog.path, updatedAt: catalog.updatedAt, skipped: catalog.skipped },
  };
}
