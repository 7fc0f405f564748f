import fs from 'node:fs';
import { configPath, parseConfigText, readConfigText } from '@/server/hermes/config';
import { expectInstall } from '@/server/hermes/install';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { showOptionValue } from '@/server/hermes/updater/config-diff';
import { readDefaults, readVersionGap, type Defaults } from '@/server/hermes/updater/defaults';
import { Toolbox } from '@/server/hermes/updater/toolbox';
import { valueIn } from '@/server/hermes/yaml';
import { flattenOptions, optionType, sameValue, VERSION_KEY, type Leaf } from '@/server/rules/install/config-options';
import { releaseLabel } from '@/server/rules/install/update';
import { databasePath } from '@/server/storage/data-directory';
import { shelfOf } from '@/server/storage/restore-points';
import type { Context } from '../../context';
import type { ProfileInput } from '../../schemas';
import { prepareDemoInstall } from '../demo/prepare-demo';
import type { ConfigReport } from './schemas';

type Listed = 'new' | 'skipped' | 'changed' | 'overridden';

/** Compares a profile's config with Hermes's defaults, now and before the last update. It runs no `hermes`, and changes nothing. */
export async function checkConfig(ctx: Context, input: ProfileInput): Promise<ConfigReport> {
  await prepareDemoInstall(ctx);
  const profile = resolveProfile(ctx.home, input.profile);
  const { directory } = expectInstall(ctx);
  const gap = readVersionGap(profile, directory);
  const data = parseConfigText(readConfigText(configPath(profile)), configPath(profile));
  const tools = new Toolbox(ctx, directory);
  const defaults = await readDefaults(tools);
  const earlier = defaults && (await findEarlierDefaults(ctx, tools, defaults));
  const before = earlier && flattenOptions(earlier.defaults);
  const skipped = await loadSkipped(ctx, profile);
  const lists: Pick<ConfigReport, Listed> = { new: [], skipped: [], changed: [], overridden: [] };

  for (const [key, leaf] of listOptions(defaults)) {
    const value = valueIn(data, leaf.path);
    const previous = before?.get(key);
    const isChanged = previous !== undefined && !sameValue(previous.value, leaf.value);
    const option = {
      key,
      type: optionType(leaf.value),
      default: JSON.stringify(leaf.value),
      previousDefault: isChanged ? JSON.stringify(previous.value) : undefined,
      value: value === undefined ? undefined : showOptionValue(leaf.path, value, tools.secrets),
    };
    if (isChanged) lists.changed.push(option);
    if (value !== undefined && !sameValue(value, leaf.value)) lists.overridden.push(option);
    if (value === undefined && skipped.has(key)) lists.skipped.push(option);
    else if (value === undefined && before && !previous) lists.new.push(option);
  }
  return { profile: profile.name, ...gap, hasDefaults: defaults !== undefined, comparedWith: earlier?.label, ...lists };
}

export function listOptions(defaults: Defaults | undefined): Map<string, Leaf> {
  return new Map([...flattenOptions(defaults ?? {})].filter(([key]) => !key.startsWith('_')));
}

/** From the newest restore point that has others, or else from the commit that the checkout last moved from. */
async function findEarlierDefaults(ctx: Context, tools: Toolbox, now: Defaults) {
  const isEarlier = (other: Defaults) =>
    !sameValue(other, now) && !(Number(other[VERSION_KEY]) > Number(now[VERSION_KEY]));
  for (const { kind, install } of shelfOf(ctx).points()) {
    // The point that a rollback takes is of the release that was given up.
    if (kind === 'rollback' || install?.directory !== tools.directory) continue;
    if (install.defaults && isEarlier(install.defaults))
      return { defaults: install.defaults, label: releaseLabel(install.version, install.commit) };
  }
  const commit = await tools.git.resolve('HEAD@{1}');
  const defaults = commit === undefined ? undefined : await readDefaults(tools, commit);
  return defaults && isEarlier(defaults) ? { defaults, label: releaseLabel(undefined, commit) } : undefined;
}

async function loadSkipped(ctx: Context, profile: Profile): Promise<Set<string>> {
  if (!fs.existsSync(databasePath(ctx.dataDirectory))) return new Set();
  const rows = await (await ctx.db()).skippedOption.findMany({ where: { profilePath: profile.key } });
  return new Set(rows.map((row) => row.key));
}
