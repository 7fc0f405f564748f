import { listProfiles } from '@/server/hermes/profiles';
import { forceTo, keepLocalCommits, moveTo } from '@/server/hermes/updater/checkout';
import { checkSyntax, probeImports } from '@/server/hermes/updater/code-checks';
import { readVersionGap } from '@/server/hermes/updater/defaults';
import type { Head } from '@/server/hermes/updater/git';
import { fetchTarget } from '@/server/hermes/updater/incoming';
import { installDependencies } from '@/server/hermes/updater/packages';
import type { Target } from '@/server/hermes/updater/target';
import type { Toolbox } from '@/server/hermes/updater/toolbox';
import { AppError, hasCode, toProblem } from '@/server/rules/errors';
import { notice } from '@/server/rules/install/update-notices';
import type { RestorePoint } from '@/server/storage/restore-points';
import { judgeHome, type Baseline } from '../../config/judge-home';
import { reviewMigration, runMigration } from '../../config/migration';
import { SavedProfile, savedProfiles } from '../../restore-points/saved-profile';
import type { Job, Skipped } from './job';
import { restartGateways } from './restart-gateways';

/** An update under way. */
export interface Update {
  job: Job;
  tools: Toolbox;
  point: RestorePoint;
  baseline: Baseline;
  target: Target;
  /** The branch that the owner asked for. */
  branch?: string;
  /** It takes up an interrupted one, so the tree may be half checked out. */
  resumed: boolean;
  /** Files or packages may have changed, even if HEAD has not. */
  touched: boolean;
  /** Hermes's updater looked, and chose to stay where it is. */
  heldBack?: boolean;
}

/** The git driver: steps 2 to 6, done here. The gateways run on undisturbed until the new code has passed its checks. */
export async function driveWithGit(update: Update): Promise<void> {
  const { job, tools, target } = update;
  const { git } = tools;
  await job.step('code', async () => {
    await fetchTarget(git, target, job.ctx.dataDirectory);
    if (await git.ask('ls-tree', '--name-only', target.commit, 'pm/lock.json')) {
      const message = 'That release manages its own packages, which the git driver cannot do. Use the hermes driver.';
      throw new AppError('driver_unsupported', message);
    }
    // A branch that has all of the target, and the owner's commits on top, stays as it is.
    const tip = await git.resolve(target.ref);
    const isAhead = tip !== undefined && (await git.isAncestor(target.commit, tip));
    await protectCommits(update);
    await moveCheckout(update, { commit: isAhead ? tip : target.commit, branch: target.name });
  });
  await syntaxStep(update);
  await dependenciesStep(update, true);
  await configStep(update, true);
  await job.step('restart', async () => restartGateways(job, tools, (await git.head()).commit));
}

/** Gives a branch to the commits that moving to the target would leave behind. */
export async function protectCommits({ job, tools: { git }, target }: Update): Promise<void> {
  const head = await git.head();
  const isUnrelated = (await git.relate(head.commit, target.commit)) === 'unrelated';
  const destination = { commit: target.commit, branch: target.kind === 'branch' ? target.name : head.branch };
  job.inform(...(await keepLocalCommits(git, head, destination, isUnrelated)));
}

export async function moveCheckout(update: Update, destination: Head): Promise<void> {
  const { job, tools, target, resumed } = update;
  if (resumed) return job.inform(...(await forceTo(tools.git, destination, target.commit)));
  await moveTo(tools.git, destination).catch(async (error: unknown) => {
    // Git refuses before it writes anything. If it failed later, as on a full disk, the tree is half moved.
    update.touched ||= (await tools.git.ask('status', '--porcelain')) !== '';
    throw error;
  });
}

export function syntaxStep({ job, tools }: Update): Promise<void> {
  return job.step('syntax', () => withPython(job, tools, checkSyntax));
}

export function dependenciesStep(update: Update, install: boolean): Promise<void> {
  const { job, tools } = update;
  return job.step('dependencies', async () => {
    update.touched = true;
    const reason = install ? await installDependencies(tools) : undefined;
    if (reason) job.warn(notice('extras_failed', { reason }));
    return withPython(job, tools, probeImports);
  });
}

/** With `migrate`, runs Hermes's migration for each profile that needs it. Either way, has Hermes judge what became of them. */
export function configStep({ job, tools, point, baseline }: Update, migrate: boolean): Promise<void> {
  const { ctx, record } = job;
  return job.step('config', async () => {
    const { launcher, directory } = tools.install();
    for (const profile of listProfiles(ctx.home)) {
      try {
        if (migrate && launcher && readVersionGap(profile, directory).behind !== false)
          await runMigration(tools, launcher, profile);
        const { diffs, notices } = await reviewMigration(tools, new SavedProfile(ctx, point, profile));
        record.diffs.push(...diffs);
        job.inform(...notices);
        const { behind, version = 0, latest = 0 } = readVersionGap(profile, directory);
        if (behind) job.warn(notice('config_behind', { profile: profile.name, version, latest }));
        else job.log(`${profile.name}: ${diffs.length > 0 ? 'migrated' : 'unchanged'}`);
      } catch (error) {
        const code = hasCode(error, 'config_invalid') ? 'config_unreadable' : 'migration_failed';
        job.warn(notice(code, { profile: profile.name, reason: toProblem(error).message }));
      }
    }
    job.warn(...(await judgeHome(tools, savedProfiles(ctx, point), baseline)));
    return migrate && !launcher ? 'no_launcher' : undefined;
  });
}

export async function withPython(job: Job, tools: Toolbox, check: typeof checkSyntax): Promise<Skipped | undefined> {
  const { python } = tools.install();
  if (python) await check(tools, python);
  else job.warn(notice('no_python', {}));
  return python ? undefined : 'no_python';
}
