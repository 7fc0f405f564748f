import { configPath } from '@/server/hermes/config';
import { MIGRATED_FILES } from '@/server/hermes/home-files';
import { launcherMissing, requireInstall } from '@/server/hermes/install';
import { resolveProfile } from '@/server/hermes/profiles';
import { readVersionGap } from '@/server/hermes/updater/defaults';
import { Toolbox } from '@/server/hermes/updater/toolbox';
import { AppError, toProblem } from '@/server/rules/errors';
import { notice } from '@/server/rules/install/update-notices';
import type { Context } from '../../context';
import type { ProfileInput } from '../../schemas';
import { prepareDemoInstall } from '../demo/prepare-demo';
import { prunePoints } from '../restore-points/prune-points';
import { SavedProfile } from '../restore-points/saved-profile';
import { takePoint } from '../restore-points/take-point';
import { withInstallHeld } from '../runs';
import { checkConfig } from './check-config';
import { judgeHome, takeBaseline } from './judge-home';
import { reviewMigration, runMigration } from './migration';
import type { MigrationReport } from './schemas';

const OLDEST_MIGRATED_VERSION = 12;

/** Backs up, runs Hermes's migration for one profile, and reports the diff and the options that are still open. */
export async function migrateConfig(ctx: Context, input: ProfileInput): Promise<MigrationReport> {
  await prepareDemoInstall(ctx);
  const profile = resolveProfile(ctx.home, input.profile);
  const install = requireInstall(ctx);
  const { launcher, directory } = install;
  const log: string[] = [];
  const gap = readVersionGap(profile, directory);
  if (gap.behind === false)
    return { migrated: false, diffs: [], log, notices: [], config: await checkConfig(ctx, input) };
  if (gap.version && gap.version < OLDEST_MIGRATED_VERSION) {
    const [path, version] = [configPath(profile), gap.version];
    const message = `${path} is at version ${version}, which is too old for Hermes to migrate. Run "hermes setup" for a new one.`;
    throw new AppError('config_too_old', message, { path, version });
  }
  if (!launcher) throw launcherMissing(directory);

  const tools = new Toolbox(ctx, directory, (line) => log.push(line));
  const review = await withInstallHeld(ctx, async () => {
    const point = await takePoint(ctx, { kind: 'migration', scope: 'no_databases', install });
    const saved = new SavedProfile(ctx, point, profile);
    try {
      const baseline = await takeBaseline(tools, [saved]);
      await runMigration(tools, launcher, profile);
      const { diffs, notices } = await reviewMigration(tools, saved);
      notices.push(...(await judgeHome(tools, [saved], baseline)));
      return { restorePoint: point.id, diffs, notices };
    } catch (error) {
      await undoMigration(saved);
      const { message } = toProblem(error);
      const advice = `The files are put back as they were, from restore point ${point.id}.`;
      throw new AppError('config_migration_failed', `${message} ${advice}`, { reason: message, id: point.id });
    } finally {
      await prunePoints(ctx);
    }
  });
  const config = await checkConfig(ctx, input);
  const { behind, version = 0, latest = 0 } = config;
  if (behind) review.notices.push(notice('config_behind', { profile: profile.name, version, latest }));
  return { migrated: true, log, ...review, config };
}

/** Puts back what a failed migration changed. What that overwrites goes into a point of its own. */
async function undoMigration(saved: SavedProfile): Promise<void> {
  const changed: string[] = [];
  for (const name of MIGRATED_FILES) if (saved.find(name) && (await saved.versions(name)).differs) changed.push(name);
  if (changed.length > 0) await takePoint(saved.ctx, { kind: 'restore', scope: 'no_databases' });
  for (const name of changed) await saved.putBack(name, 'restore');
}
