import { readConfig } from '@/server/hermes/config';
import { resolveProfile } from '@/server/hermes/profiles';
import { resolveInProfile, spillDirectory } from '@/server/hermes/spill-files';
import { AppError } from '@/server/rules/errors';
import { parseSpillSettings, recallThreshold, SPILL_KEYS } from '@/server/rules/providers/spill';
import { announceChange } from '../../watcher';
import type { Context } from '../../context';
import type { ProfileInput } from '../../schemas';
import { writeConfigValues } from '../../settings/write-config';
import { surveyProfile } from '../active-provider';
import { assertInsideDemo } from '../demo';
import type { SpillUpdateInput, SpillView } from './schemas';

export function readSpillSettings(ctx: Context, input: ProfileInput): SpillView {
  const profile = resolveProfile(ctx.home, input.profile);
  const config = readConfig(profile, ctx.env);
  const settings = parseSpillSettings((key) => config.get(key));
  const directory = spillDirectory(profile, config, ctx.env);
  return { ...settings, directory, threshold: recallThreshold(settings), problem: config.problem };
}

export async function updateSpillSettings(ctx: Context, { values, ...input }: SpillUpdateInput) {
  const profile = resolveProfile(ctx.home, input.profile);
  const directory = values.directory?.trim();
  if (directory) {
    const message = 'The directory must hold no line break or ${…}.';
    if (/\p{Cc}|\$\{/u.test(directory)) throw new AppError('invalid_input', message, { fault: 'bad_characters' });
    assertInsideDemo(ctx, resolveInProfile(profile, directory, ctx.env));
  }
  const changes = Object.entries({ ...values, directory }).flatMap(([name, value]) =>
    value === undefined ? [] : [[SPILL_KEYS[name as keyof typeof values], value === '' ? null : value] as const],
  );
  const { backup } = await writeConfigValues(ctx, profile, Object.fromEntries(changes));
  announceChange(ctx, 'providers');
  const restartNeeded = backup !== undefined && surveyProfile(ctx, profile).usedByHermes;
  return { ...readSpillSettings(ctx, input), restartNeeded };
}
