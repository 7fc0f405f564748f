import { findLauncher, installNotNamed } from '@/server/hermes/install';
import { readCatalog, removalOf, type Catalog } from '@/server/hermes/plugin-catalog';
import { findPlugin } from '@/server/hermes/plugins';
import { AppError, toProblem } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import type { Context } from '../../context';
import { surveyProfile, type Survey } from '../active-provider';
import { demoSealed } from '../demo';
import type { InstallPlan, PluginInput } from './schemas';

/** What installing would fetch and disclose, and what stands in its way. From files alone. */
export function planInstall(ctx: Context, { name, ...input }: PluginInput): InstallPlan {
  const survey = surveyProfile(ctx, input.profile);
  const catalog = readCatalog(survey.profile, survey.install);
  const plugin = findPlugin(survey.plugins, name);
  const entry = catalog.entries.find((one) => one.name === name);
  const blocker = findBlocker(ctx, survey, catalog, name);
  const active = survey.active === (plugin?.name ?? name);
  return {
    name,
    state: plugin ? (plugin.bundled ? 'bundled' : 'installed') : 'absent',
    entry,
    active,
    replaces: active ? undefined : survey.active,
    blocker: survey.config.problem ?? (blocker && toProblem(blocker)),
  };
}

function findBlocker(ctx: Context, { install }: Survey, catalog: Catalog, wanted: string): AppError | undefined {
  const name = truncate(wanted, 80);
  const reason = removalOf(catalog, wanted);
  if (reason !== undefined) {
    const message = `'${name}' was removed from Hermes's catalog, so memdesk does not install it. ${reason}`.trim();
    return new AppError('plugin_removed', message, { name, reason });
  }
  const entry = catalog.entries.find((one) => one.name === wanted);
  if (!entry || (entry.category ?? 'memory') !== 'memory') {
    const message = catalog.path
      ? `The catalog at ${catalog.path} has no memory plugin '${name}'. See "memdesk plugins list".`
      : `No plugin catalog was found, so '${name}' cannot be looked up. Update Hermes, or run "hermes plugins search" to fetch one.`;
    return new AppError('plugin_not_in_catalog', message, { name, found: catalog.path !== undefined });
  }
  if (ctx.home.source === 'demo') return demoSealed();
  if (findLauncher(ctx.home, ctx.env)) return undefined;
  if (install && !install.mayChange) return installNotNamed(install);
  const message =
    'Plugins are installed by Hermes, and no "hermes" command was found. Name its folder with --install-dir.';
  return new AppError('plugin_no_hermes', message);
}
