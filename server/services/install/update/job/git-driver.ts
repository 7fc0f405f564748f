import { askGit, readHead, resolveCommit, tryGit } from '@/server/hermes/updater/git';
import { fetchTarget } from '@/server/hermes/updater/incoming';
import { AppError } from '@/server/rules/errors';
import { downloadCache } from '../preflight';
import { restartGateways } from './restart-gateways';
import { configStep, dependenciesStep, moveCheckout, protectCommits, syntaxStep, type Update } from './update-steps';

/** Steps 2 to 6, done here. The gateways run on undisturbed until the new code has passed its checks. */
export async function driveWithGit(update: Update): Promise<void> {
  const { job, tools } = update;
  await job.step('code', () => moveCode(update));
  await syntaxStep(update);
  await dependenciesStep(update, true);
  await configStep(update, true);
  await job.step('restart', async () => restartGateways(job, tools, (await readHead(tools)).commit));
}

async function moveCode(update: Update): Promise<undefined> {
  const { job, tools, target } = update;
  await fetchTarget(tools, target, downloadCache(job.ctx, tools.directory));
  if (await askGit(tools, ['ls-tree', '--name-only', target.commit, 'pm/lock.json'])) {
    const message = 'That release manages its own packages, which the git driver cannot do. Use the hermes driver.';
    throw new AppError('driver_unsupported', message);
  }
  // A branch that has all of the target, and the owner's commits on top, stays as it is.
  const tip = await resolveCommit(tools, target.ref);
  const isAhead = tip !== undefined && (await tryGit(tools, ['merge-base', '--is-ancestor', target.commit, tip])).ok;
  await protectCommits(update);
  await moveCheckout(update, { commit: isAhead ? tip : target.commit, branch: target.name });
}
