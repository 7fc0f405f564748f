import { listProfiles } from '@/server/hermes/profiles';
import { forceTo, keepLocalCommits, moveTo } from '@/server/hermes/updater/checkout';
import { checkSyntax, probeImports } from '@/server/hermes/updater/code-checks';
import { askGit, readHead, type Head } from '@/server/hermes/updater/git';
import { relate } from '@/server/hermes/updater/incoming';
import { installDependencies } from '@/server/hermes/updater/packages';
import type { Target } from '@/server/hermes/updater/target';
import { currentInstall, type Toolbox } from '@/server/hermes/updater/toolbox';
import { toProblem } from '@/server/rules/errors';
import { notice, type Notice } from '@/server/rules/install/update-notices';
import { judgeHome, type Baseline } from '../../config/judge-home';
import { reviewMigration, runMigration } from '../../config/migration';
import { readVersionGap } from '../../config/version-gap';
import type { Job } from './job';

/** An update under way. */
export interface Update extends Baseline {
  job: Job;
  tools: Toolbox;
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

/** Gives a branch to the commits that moving to the target would leave behind. */
export async function protectCommits({ job, tools, target }: Update): Promise<void> {
  const head = await readHead(tools);
  const isUnrelated = (await relate(tools, head.commit, target.commit)) === 'unrelated';
  const destination = { commit: target.commit, branch: target.kind === 'branch' ? target.name : head.branch };
  const kept = await keepLocalCommits(tools, head, destination, isUnrelated);
  job.inform(...kept.map((branch) => notice('commits_kept', { branch })));
}

export async function moveCheckout(update: Update, destination: Head): Promise<void> {
  const { job, tools, target, resumed } = update;
  if (!resumed) {
    await moveTo(tools, destination).catch(async (error: unknown) => {
      // Git refuses before it writes anything. If it failed later, as on a full disk, the tree is half moved.
      update.touched ||= (await askGit(tools, ['status', '--porcelain'])) !== '';
      throw error;
    });
    return;
  }
  const branch = await forceTo(tools, destination, target.commit);
  if (branch) job.inform(notice('edits_kept', { branch }));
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
export function configStep(update: Update, migrate: boolean): Promise<void> {
  const { job, tools, point } = update;
  const { ctx, record } = job;
  return job.step('config', async () => {
    const { launcher, directory } = currentInstall(tools);
    for (const profile of listProfiles(ctx.home)) {
      try {
        if (migrate && launcher && readVersionGap(profile, directory).behind !== false)
          await runMigration(tools, launcher, profile);
        const { diffs, notices } = await reviewMigration(ctx, tools, point, profile);
        record.diffs.push(...diffs);
        job.inform(...notices);
        const { behind, version = 0, latest = 0 } = readVersionGap(profile, directory);
        if (behind) job.warn(notice('config_behind', { profile: profile.name, version, latest }));
        else job.log(`${profile.name}: ${diffs.length > 0 ? 'migrated' : 'unchanged'}`);
      } catch (error) {
        const { code, message } = toProblem(error);
        job.warn(
          notice(code === 'config_invalid' ? 'config_unreadable' : 'migration_failed', {
            profile: profile.name,
            reason: message,
          }),
        );
      }
    }
    job.warn(...(await judgeHome(ctx, tools, update)));
    return migrate && !launcher ? notice('no_launcher', {}) : undefined;
  });
}

export async function withPython(
  job: Job,
  tools: Toolbox,
  check: (tools: Toolbox, python: string) => Promise<void>,
): Promise<Notice | undefined> {
  const { python } = currentInstall(tools);
  if (!python) {
    job.warn(notice('no_python', {}));
    return notice('no_python', {});
  }
  await check(tools, python);
  return undefined;
}
