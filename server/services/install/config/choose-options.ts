import type { ConfigChanges } from '@/server/hermes/config-edit';
import { expectInstall } from '@/server/hermes/install';
import { resolveProfile } from '@/server/hermes/profiles';
import { readDefaults } from '@/server/hermes/updater/defaults';
import { Toolbox } from '@/server/hermes/updater/toolbox';
import type { YamlValue } from '@/server/hermes/yaml-splice';
import { AppError } from '@/server/rules/errors';
import { optionType, parseOptionValue, type Leaf } from '@/server/rules/install/config-options';
import { truncate } from '@/server/rules/text';
import type { Context } from '../../context';
import { writeConfigValues } from '../../settings/write-config';
import { assertIdle } from '../runs';
import { checkConfig, listOptions } from './check-config';
import type { ConfigReport, OptionsInput } from './schemas';

const EXPECTED = {
  boolean: 'true or false',
  number: 'a number',
  text: 'text',
  json: 'JSON of the same kind as its default. A mapping, or a list of anything but texts, is set in an editor',
};

/** Writes the values that the owner sets, and nothing else. A skipped option keeps following Hermes's default. */
export async function chooseOptions(ctx: Context, { profile: name, set, skip }: OptionsInput): Promise<ConfigReport> {
  const profile = resolveProfile(ctx.home, name);
  await assertIdle(ctx);
  const changes = await checkChoices(ctx, { set, skip });
  if (Object.keys(changes).length > 0) await writeConfigValues(ctx, profile, changes);

  const database = await ctx.db();
  const profilePath = profile.key;
  await database.$transaction([
    database.skippedOption.deleteMany({ where: { profilePath, key: { in: [...Object.keys(set), ...skip] } } }),
    database.skippedOption.createMany({
      data: [...new Set(skip)].map((key) => ({ profilePath, key, createdAt: ctx.now() })),
    }),
  ]);
  return checkConfig(ctx, { profile: profile.name });
}

/** The values to write. Throws for an option that Hermes lacks, or a value of the wrong type. */
export async function checkChoices(ctx: Context, { set, skip }: Omit<OptionsInput, 'profile'>): Promise<ConfigChanges> {
  const options = listOptions(await readDefaults(new Toolbox(ctx, expectInstall(ctx).directory)));
  const find = (key: string): Leaf => {
    const leaf = options.get(key);
    if (leaf) return leaf;
    const shown = truncate(key, 100);
    const message = `Hermes has no option '${shown}'. "memdesk config check" lists the new ones.`;
    throw new AppError('config_option_unknown', message, { key: shown });
  };
  skip.forEach(find);
  return Object.fromEntries(Object.entries(set).map(([key, typed]) => [key, toValue(key, find(key), typed)]));
}

/** The error leaves out what was typed, which may be a key. */
function toValue(key: string, leaf: Leaf, typed: string): YamlValue {
  const value = parseOptionValue(typed, leaf.value);
  const type = optionType(leaf.value);
  if (isWritable(value) && !leaf.path.some((part) => part.includes('.'))) return value;
  throw new AppError('config_option_invalid', `${key} takes ${EXPECTED[type]}.`, { key, type });
}

function isWritable(value: unknown): value is YamlValue {
  if (Array.isArray(value)) return value.every((item) => typeof item === 'string');
  return ['string', 'number', 'boolean'].includes(typeof value);
}
