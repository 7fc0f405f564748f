import { requireInstall } from '@/server/hermes/install';
import { resolveProfile } from '@/server/hermes/profiles';
import { AppError, toProblem } from '@/server/rules/errors';
import { notice } from '@/server/rules/install/update-notices';
import type { Context } from '../../context';
import { prunePoints } from '../restore-points/prune-points';
import { takePoint } from '../restore-points/take-point';
import type { ProfileInput } from '../../schemas';
import { prepareDemoInstall } from '../demo/prepare-demo';
import { openToolbox } from '../open-toolbox';
import { launcherMissing } from '../update/preflight';
import { withInstallHeld } from '../runs';
import { checkConfig } from './check-config';
import { judgeHome, takeBaseline } from './judge-home';
import { assertMigratable, reviewMigration, runMigration, undoMigration } from './migration';
import type { MigrationReport } from './schemas';
import { readVersionGap } from './version-gap';

/** Backs up, runs Hermes's migration for one profile, and reports the diff and the options that are still open. */
export async function migrateConfig(ctx: Context, input: ProfileInput): Promise<MigrationReport> {
  await prepareDemoInstall(ctx);
  const profile = resolveProfile(ctx.home, input.profile);
  const install = requireInstall(ctx.home, ctx.env);
  const { launcher, directory } = install;
  const log: string[] = [];
  if (readVersionGap(profile, directory).behind === false) {
    return { migrated: false, diffs: [], log, notices: [], config: await checkConfig(ctx, input) };
  }
  assertMigratable(profile, directory);
  if (!launcher) throw launcherMissing(directory);

  const tools = { ...openToolbox(ctx, directory), onLine: (line: string) => void log.push(line) };
  const review = await withInstallHeld(ctx, async () => {
    const point = await takePoint(ctx, { kind: 'migration', scope: 'no_databases', install });
    try {
      const baseline = await takeBaseline(ctx, tools, point, [profile]);
      await runMigration(tools, launcher, profile);
      const { diffs, notices } = await reviewMigration(ctx, tools, point, profile);
      notices.push(...(await judgeHome(ctx, tools, baseline, [profile])));
      return { restorePoint: point.id, diffs, notices };
    } catch (error) {
      await undoMigration(ctx, point, profile);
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
