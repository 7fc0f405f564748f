import { isDeepStrictEqual } from 'node:util';
import { configPath, readConfigText } from '@/server/hermes/config';
import { MIGRATED_FILES } from '@/server/hermes/home-files';
import type { Profile } from '@/server/hermes/profiles';
import { collectSecrets } from '@/server/hermes/secrets';
import { diffConfigFile } from '@/server/hermes/updater/config-diff';
import { readDefaults, readVersionGap } from '@/server/hermes/updater/defaults';
import { askHermes } from '@/server/hermes/updater/own-reading';
import { tidyMigration } from '@/server/hermes/updater/tidy-migration';
import type { Toolbox } from '@/server/hermes/updater/toolbox';
import { decodeLeniently } from '@/server/rules/encoding';
import { AppError } from '@/server/rules/errors';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import { describeFailure } from '@/server/system/run-process';
import { writeConfig } from '../../settings/write-config';
import type { SavedProfile } from '../restore-points/saved-profile';
import type { FileDiff } from '../update/schemas';

/** Hermes's own migration. With its input closed, it answers "no" to each question. We never stamp a version ourselves. */
export async function runMigration(tools: Toolbox, launcher: string, profile: Profile): Promise<void> {
  const result = await tools.runHermes(launcher, profile.name, ['config', 'migrate'], { minutes: 10 });
  if (result.ok) return;
  const reason = describeFailure(result);
  throw new AppError('config_migration_failed', `"hermes config migrate" failed: ${reason}.`, { reason });
}

/** Undoes the harm that some migrations do to the file's form, and gives what has changed since the restore point. */
export async function reviewMigration(tools: Toolbox, saved: SavedProfile) {
  const { point, profile } = saved;
  if (!point.profiles.some(({ name }) => name === profile.name)) return { diffs: [], notices: [] };
  const notices = await tidy(tools, saved);
  const secrets = [...tools.secrets, ...collectSecrets(tools.home, tools.env)];
  const diffs: FileDiff[] = [];
  for (const name of MIGRATED_FILES) {
    const { now, then, differs } = await saved.versions(name);
    const lines = differs ? diffConfigFile(name, decodeLeniently(then), decodeLeniently(now), secrets) : [];
    if (lines.length > 0) diffs.push({ profile: profile.name, file: name, lines });
  }
  return { diffs, notices };
}

async function tidy(tools: Toolbox, saved: SavedProfile): Promise<Notice[]> {
  const { ctx, point, profile } = saved;
  const { then, differs, gainsBlank } = await saved.versions('config.yaml');
  if (!differs || gainsBlank) return [];
  // Throws with the name of the file if the migration has broken it.
  readVersionGap(profile, tools.directory);
  const migrated = readConfigText(configPath(profile));
  const defaults = await readDefaults(tools);
  const { text, lostComments, dumpedDefaults } = tidyMigration(decodeLeniently(then), migrated, defaults);
  const subject = { profile: profile.name };
  const isSafe = text !== undefined && (await meanTheSame(tools, migrated, text));
  const change = (current: string) => ({ text: current === migrated && isSafe ? text : current, keys: [] });
  const { backup } = await writeConfig(ctx, profile, { cause: 'edit', change });
  if (backup === undefined) return lostComments ? [notice('comments_lost', { ...subject, point: point.id })] : [];
  return [
    ...(lostComments ? [notice('comments_restored', subject)] : []),
    ...(dumpedDefaults > 0 ? [notice('defaults_removed', { ...subject, count: dumpedDefaults })] : []),
  ];
}

/** Our reading of YAML is only a model of Hermes's, so Hermes has the last word on a file that we have edited. */
async function meanTheSame(tools: Toolbox, ...texts: [string, string]): Promise<boolean> {
  const ask = (text: string) => askHermes(tools, { 'config.yaml': Buffer.from(text) });
  const [first, second] = await Promise.all(texts.map(ask));
  if (typeof first !== 'object' || typeof second !== 'object') return first === undefined;
  return isDeepStrictEqual(first.inEffect, second.inEffect);
}
