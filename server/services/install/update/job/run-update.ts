import { installNotNamed, requireInstall } from '@/server/hermes/install';
import { clearGitLocks } from '@/server/hermes/updater/checkout';
import { readHead } from '@/server/hermes/updater/git';
import type { Target } from '@/server/hermes/updater/target';
import { currentInstall, type Toolbox } from '@/server/hermes/updater/toolbox';
import { readVersionAt } from '@/server/hermes/updater/version-at';
import { AppError, fromProblem, hasCode, toProblem } from '@/server/rules/errors';
import { ROLLBACK_STEPS, type Outcome } from '@/server/rules/install/update';
import { notice } from '@/server/rules/install/update-notices';
import { readPoint, shelfOf, type RestorePoint } from '@/server/storage/restore-points';
import { takeBaseline } from '../../config/judge-home';
import { discardPoint } from '../../restore-points/prune-points';
import { takePoint } from '../../restore-points/take-point';
import { mayChangeInstall } from '../../open-toolbox';
import { inspectUpdate, openSessions } from '../preflight';
import { closeSteps, newSteps, type Run } from '../../runs';
import type { UpdateInput } from '../schemas';
import { driveWithGit } from './git-driver';
import { driveWithHermes } from './hermes-driver';
import type { Job } from './job';
import { noteGateways } from './restart-gateways';
import { undoUpdate } from './run-rollback';
import type { Update } from './update-steps';
import { verifyHome } from './verify-home';

/** Preflight, restore point, one of the two drivers, and then our own verification or a rollback. */
export async function runUpdate(job: Job, input: UpdateInput, resumed: Run | undefined): Promise<Outcome> {
  const update = resumed ? await resume(job, input, resumed) : await begin(job, input);
  if (!update) return 'up_to_date';
  await job.beginChanging();
  try {
    await (input.driver === 'git' ? driveWithGit(update) : driveWithHermes(update));
  } catch (error) {
    // The code runs, so whether to go on or to go back is for the owner to say.
    if (hasCode(error, 'update_interrupted')) throw error;
    return await recover(update, error);
  } finally {
    await noteWhereItStands(job, update.tools);
  }
  if (update.heldBack) {
    await dropPoint(update);
    return 'up_to_date';
  }
  job.inform(...(await verifyHome(job.ctx, update.tools, update.point)), ...openSessions(job.ctx));
  return 'updated';
}

async function noteWhereItStands({ record }: Job, tools: Toolbox): Promise<void> {
  record.to = (await readHead(tools).catch(() => undefined))?.commit ?? null;
  record.toVersion = record.to === null ? undefined : await readVersionAt(tools, record.to);
}

async function begin(job: Job, input: UpdateInput): Promise<Update | undefined> {
  const { ctx, record } = job;
  const { status, blockers, head, target, comparison, install: found } = await inspectUpdate(ctx, input);
  const at = {
    from: head?.commit ?? null,
    to: head?.commit ?? null,
    fromVersion: found?.version,
    toVersion: found?.version,
  };
  Object.assign(record, at, { target });
  if (blockers[0]) throw fromProblem(blockers[0]);
  if (status === 'up_to_date' || !target) return undefined;
  if (comparison?.relation === 'unrelated') job.inform(notice('unrelated_history', { target: target.name }));

  const install = requireInstall(ctx.home, ctx.env);
  let readings: Update['readings'] = new Map();
  await job.step('restore_point', async () => {
    const scope = input.conversations ? 'everything' : 'no_conversations';
    const taken = await takePoint(ctx, { kind: 'update', scope, install, log: (line) => job.log(line) });
    record.restorePoint = taken.id;
    job.log(`Saved as restore point ${taken.id}`);
    if (!taken.install?.packages) job.warn(notice('no_package_list', {}));
    ({ readings } = await takeBaseline(ctx, job.toolbox(install.directory), taken));
    return undefined;
  });
  noteGateways(job);
  return { ...describe(job, input, readPoint(shelfOf(ctx), record.restorePoint ?? ''), target, false), readings };
}

/** Goes on towards the same commit from the same restore point, so it needs no preflight. */
async function resume(
  job: Job,
  input: UpdateInput,
  { restorePoint, target, from, fromVersion, gateways }: Run,
): Promise<Update> {
  if (!restorePoint || !target) throw new AppError('nothing_to_finish', 'The interrupted update had not begun.');
  const point = readPoint(shelfOf(job.ctx), restorePoint);
  const update = describe(job, input, point, target, true);
  if (!mayChangeInstall(job.ctx, update.tools.directory)) throw installNotNamed(currentInstall(update.tools));
  Object.assign(job.record, { restorePoint, target, from, fromVersion, gateways });
  noteGateways(job);
  await job.step('restore_point', async () => {
    job.log(`Keeping restore point ${point.id}`);
    await clearGitLocks(update.tools, [target.name, point.install?.branch]);
    return undefined;
  });
  return update;
}

function describe(job: Job, { branch }: UpdateInput, point: RestorePoint, target: Target, resumed: boolean): Update {
  const tools = job.toolbox(point.install?.directory ?? '');
  return { job, tools, point, readings: new Map(), target, branch, resumed, touched: resumed };
}

async function recover(update: Update, error: unknown): Promise<Outcome> {
  const { job, tools, point } = update;
  const { record } = job;
  record.error = toProblem(error);
  delete record.partial;
  closeSteps(record);
  const head = await readHead(tools).catch(() => undefined);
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
