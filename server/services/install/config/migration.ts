import { isDeepStrictEqual } from 'node:util';
import { configPath, readConfigText } from '@/server/hermes/config';
import { MIGRATED_FILES } from '@/server/hermes/home-files';
import type { Profile } from '@/server/hermes/profiles';
import { collectSecrets } from '@/server/hermes/secrets';
import { diffConfigFile } from '@/server/hermes/updater/config-diff';
import { readDefaults } from '@/server/hermes/updater/defaults';
import { askHermes } from '@/server/hermes/updater/own-reading';
import { tidyMigration } from '@/server/hermes/updater/tidy-migration';
import { MINUTES, runLauncher, type Toolbox } from '@/server/hermes/updater/toolbox';
import { decodeLeniently } from '@/server/rules/encoding';
import { AppError } from '@/server/rules/errors';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import { findStoredFile, type RestorePoint } from '@/server/storage/restore-points';
import { describeFailure } from '@/server/system/run-process';
import type { Context } from '../../context';
import { writeConfig } from '../../settings/write-config';
import { putBack, readVersions } from '../restore-points/put-back';
import { takePoint } from '../restore-points/take-point';
import type { FileDiff } from '../update/schemas';
import { readVersionGap } from './version-gap';

const OLDEST_MIGRATED_VERSION = 12;

export function assertMigratable(profile: Profile, directory: string): void {
  const { version = 0 } = readVersionGap(profile, directory);
  if (version === 0 || version >= OLDEST_MIGRATED_VERSION) return;
  const file = configPath(profile);
  const message = `${file} is at version ${version}, which is too old for Hermes to migrate. Run "hermes setup" for a new one.`;
  throw new AppError('config_too_old', message, { path: file, version });
}

/** Hermes's own migration. With its input closed, it answers "no" to each question. We never stamp a version ourselves. */
export async function runMigration(tools: Toolbox, launcher: string, profile: Profile): Promise<void> {
  const result = await runLauncher(tools, launcher, {
    profile: profile.name,
    args: ['config', 'migrate'],
    timeoutMs: 10 * MINUTES,
  });
  if (result.ok) return;
  const reason = describeFailure(result);
  throw new AppError('config_migration_failed', `"hermes config migrate" failed: ${reason}.`, { reason });
}

/** Undoes the harm that some migrations do to the file's form, and gives what has changed since the restore point. */
export async function reviewMigration(
  ctx: Context,
  tools: Toolbox,
  point: RestorePoint,
  profile: Profile,
): Promise<{ diffs: FileDiff[]; notices: Notice[] }> {
  if (!point.profiles.some(({ name }) => name === profile.name)) return { diffs: [], notices: [] };
  const notices = await tidy(ctx, tools, point, profile);
  const secrets = [...tools.secrets, ...collectSecrets(ctx.home, ctx.env)];
  const diffs: FileDiff[] = [];
  for (const name of MIGRATED_FILES) {
    const { now, then, differs } = await readVersions(ctx, { point, profile, name });
    const lines = differs ? diffConfigFile(name, decodeLeniently(then), decodeLeniently(now), secrets) : [];
    if (lines.length > 0) diffs.push({ profile: profile.name, file: name, lines });
  }
  return { diffs, notices };
}

/** Puts back what a failed migration changed. What that overwrites goes into a point of its own. */
export async function undoMigration(ctx: Context, point: RestorePoint, profile: Profile): Promise<void> {
  const changed: string[] = [];
  for (const name of MIGRATED_FILES.filter((file) => findStoredFile(point, profile, file))) {
    if ((await readVersions(ctx, { point, profile, name })).differs) changed.push(name);
  }
  if (changed.length > 0) await takePoint(ctx, { kind: 'restore', scope: 'no_databases', install: undefined });
  for (const name of changed) await putBack(ctx, { point, profile, name }, 'restore');
}

async function tidy(ctx: Context, tools: Toolbox, point: RestorePoint, profile: Profile): Promise<Notice[]> {
  const { then, differs, blanked } = await readVersions(ctx, { point, profile, name: 'config.yaml' });
  if (!differs || blanked) return [];
  // Throws with the name of the file if the migration has broken it.
  readVersionGap(profile, tools.directory);
  const migrated = readConfigText(configPath(profile));
  const { text, lostComments, dumpedDefaults } = tidyMigration(
    decodeLeniently(then),
    migrated,
    await readDefaults(tools),
  );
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
  const [first, second] = await Promise.all(
    texts.map((text) => askHermes(tools, { 'config.yaml': Buffer.from(text) })),
  );
  if (typeof first !== 'object' || typeof second !== 'object') return first === undefined;
  return isDeepStrictEqual(first.inEffect, second.inEffect);
}
