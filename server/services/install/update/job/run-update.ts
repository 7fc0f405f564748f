import { assertMayChange, requireInstall } from '@/server/hermes/install';
import { clearGitLocks } from '@/server/hermes/updater/checkout';
import type { Target } from '@/server/hermes/updater/target';
import { AppError, fromProblem, hasCode, toProblem } from '@/server/rules/errors';
import { ROLLBACK_STEPS, type Outcome } from '@/server/rules/install/update';
import { notice } from '@/server/rules/install/update-notices';
import { shelfOf } from '@/server/storage/restore-points';
import { takeBaseline, type Baseline } from '../../config/judge-home';
import { discardPoint } from '../../restore-points/prune-points';
import { savedProfiles } from '../../restore-points/saved-profile';
import { takePoint } from '../../restore-points/take-point';
import { closeSteps, newSteps, type Run } from '../../runs';
import { inspectUpdate, openSessions } from '../preflight';
import type { UpdateInput } from '../schemas';
import { driveWithHermes } from './hermes-driver';
import type { Job } from './job';
import { noteGateways } from './restart-gateways';
import { undoUpdate } from './run-rollback';
import { driveWithGit, type Update } from './update-steps';
import { verifyHome } from './verify-home';

/** Preflight, restore point, one of the two drivers, and then our own verification or a rollback. */
export async function runUpdate(job: Job, input: UpdateInput, resumed: Run | undefined): Promise<Outcome> {
  const update = resumed ? await resume(job, input, resumed) : await begin(job, input);
  if (!update) return 'up_to_date';
  const { ctx, record } = job;
  const { tools, point } = update;
  await job.beginChanging();
  try {
    await (input.driver === 'git' ? driveWithGit(update) : driveWithHermes(update));
  } catch (error) {
    // The code runs, so whether to go on or to go back is for the owner to say.
    if (hasCode(error, 'update_interrupted')) throw error;
    return await recover(update, error);
  } finally {
    record.to = (await tools.git.head().catch(() => undefined))?.commit ?? null;
    record.toVersion = record.to === null ? undefined : await tools.git.versionAt(record.to);
  }
  if (update.heldBack) {
    await dropPoint(update);
    return 'up_to_date';
  }
  job.inform(...(await verifyHome(ctx, tools, point)), ...openSessions(ctx));
  return 'updated';
}

async function begin(job: Job, input: UpdateInput): Promise<Update | undefined> {
  const { ctx, record } = job;
  const { status, blockers, head, target, comparison, install: found } = await inspectUpdate(ctx, input);
  const from = head?.commit ?? null;
  Object.assign(record, { from, to: from, fromVersion: found?.version, toVersion: found?.version, target });
  if (blockers[0]) throw fromProblem(blockers[0]);
  if (status === 'up_to_date' || !target) return undefined;
  if (comparison?.relation === 'unrelated') job.inform(notice('unrelated_history', { target: target.name }));

  const install = requireInstall(ctx);
  let baseline: Baseline = new Map();
  await job.step('restore_point', async () => {
    const scope = input.conversations ? 'everything' : 'no_conversations';
    const taken = await takePoint(ctx, { kind: 'update', scope, install, log: job.log });
    record.restorePoint = taken.id;
    if (!taken.install?.packages) job.warn(notice('no_package_list', {}));
    baseline = await takeBaseline(job.toolbox(install.directory), savedProfiles(ctx, taken));
  });
  noteGateways(job);
  return { ...describe(job, input, record.restorePoint ?? '', target, false), baseline };
}

/** Goes on towards the same commit from the same restore point, so it needs no preflight. */
async function resume(job: Job, input: UpdateInput, interrupted: Run): Promise<Update> {
  const { restorePoint, target, from, fromVersion, gateways } = interrupted;
  if (!restorePoint || !target) throw new AppError('nothing_to_finish', 'The interrupted update had not begun.');
  const update = describe(job, input, restorePoint, target, true);
  const { tools, point } = update;
  assertMayChange(tools.install());
  Object.assign(job.record, { restorePoint, target, from, fromVersion, gateways });
  noteGateways(job);
  await job.step('restore_point', async () => {
    job.log(`Keeping restore point ${point.id}`);
    await clearGitLocks(tools.git, [target.name, point.install?.branch]);
  });
  return update;
}

function describe(job: Job, { branch }: UpdateInput, pointId: string, target: Target, resumed: boolean): Update {
  const point = shelfOf(job.ctx).read(pointId);
  const tools = job.toolbox(point.install?.directory ?? '');
  return { job, tools, point, baseline: new Map(), target, branch, resumed, touched: resumed };
}

async function recover(update: Update, error: unknown): Promise<Outcome> {
  const { job, tools, point } = update;
  const { record } = job;
  record.error = toProblem(error);
  delete record.partial;
  closeSteps(record);
  const head = await tools.git.head().catch(() => undefined);
  const hasMoved = head?.commit !== point.install?.commit || head?.branch !== point.install?.branch;
  try {
    if (hasMoved || update.touched) {
      record.recovery = newSteps(ROLLBACK_STEPS);
      await undoUpdate(update);
    }
  } catch (failure) {
    record.recoveryError = toProblem(failure);
    record.unfinished = true;
    return 'failed';
  }
  if (hasCode(error, 'updater_refused', 'driver_unsupported')) {
    await dropPoint(update);
    return 'refused';
  }
  const isUnfit = hasCode(error, 'syntax_check_failed', 'dependencies_failed', 'import_probe_failed', 'home_altered');
  return isUnfit ? 'rolled_back' : 'failed';
}

/** A run that turns out to be refused or up to date keeps no point. */
async function dropPoint({ job, point, resumed }: Update): Promise<void> {
  if (resumed) return;
  await discardPoint(job.ctx, point.id);
  job.record.restorePoint = null;
}
