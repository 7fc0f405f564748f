import { launcherMissing } from '@/server/hermes/install';
import { syntaxCheckFailed } from '@/server/hermes/updater/code-checks';
import type { Head } from '@/server/hermes/updater/git';
import { fetchTarget } from '@/server/hermes/updater/incoming';
import { partialityIn, runOwnUpdater, stepOfLine } from '@/server/hermes/updater/own-updater';
import { dependenciesFailed, INCOMPLETE_MARKER } from '@/server/hermes/updater/packages';
import { AppError } from '@/server/rules/errors';
import { shortCommit, type StepName } from '@/server/rules/install/update';
import { notice } from '@/server/rules/install/update-notices';
import { describeFailure } from '@/server/system/run-process';
import { confirmGateways, restartGateways } from './restart-gateways';
import { configStep, dependenciesStep, moveCheckout, protectCommits, syntaxStep, type Update } from './update-steps';

type UpdaterResult = Awaited<ReturnType<typeof runOwnUpdater>>;

/** The install's own updater moves the code, migrates and restarts. We prepare for it, and check what it did. */
export async function driveWithHermes(update: Update): Promise<void> {
  const { job, tools, target } = update;
  let result: UpdaterResult | undefined;
  // The updater takes a checkout that is at the target to be complete, so what it skips then is left to us.
  let hadNothingToPull = false;
  await job.step('code', async () => {
    await fetchTarget(tools.git, target, job.ctx.dataDirectory);
    await protectCommits(update);
    const start = await leaveParkedBranch(update);
    hadNothingToPull = await tools.git.isAncestor(target.commit, start.commit);
    result = await followUpdater(update, start);
    await judge(update, result, start, hadNothingToPull);
  });
  if (update.heldBack || !result) return;
  const ourselves = hadNothingToPull || update.resumed;
  const unfinished = !result.ok && result.receipt?.outcome !== 'partial' && !ourselves;

  await syntaxStep(update);
  if (!ourselves && tools.has(INCOMPLETE_MARKER) && !wasKilled(result)) {
    const reason = result.ok ? 'the updater left them marked as incomplete' : describeFailure(result);
    await job.step('dependencies', () => Promise.reject<undefined>(dependenciesFailed(reason)));
  }
  if (unfinished && tools.has(INCOMPLETE_MARKER)) throw stoppedHalfWay(result);
  await dependenciesStep(update, ourselves);
  if (unfinished) throw stoppedHalfWay(result);
  if (!job.record.partial && (!result.ok || result.receipt?.outcome === 'partial'))
    job.leftUndone('code', notice('updater_partial', { reason: describeFailure(result) }));
  await configStep(update, ourselves);
  const { commit } = await tools.git.head();
  await job.step('restart', () => (ourselves ? restartGateways : confirmGateways)(job, tools, commit));
}

/** Some releases refuse a parked branch, and some merge into it. None gets to see one. */
async function leaveParkedBranch(update: Update): Promise<Head> {
  const { tools, target, resumed } = update;
  const head = await tools.git.head();
  let start = head;
  if (target.kind === 'channel') {
    if (head.branch !== 'main') start = { commit: head.commit };
  } else if (head.branch !== target.name) {
    const fork = await tools.git.ask('merge-base', head.commit, target.commit);
    start = { commit: (await tools.git.resolve(target.ref)) ?? fork ?? target.commit, branch: target.name };
  }
  if (resumed || start.branch !== head.branch) await moveCheckout(update, start);
  return start;
}

/** Runs the updater, and files each line of its log under the step that it belongs to. */
async function followUpdater(update: Update, start: Head): Promise<UpdaterResult> {
  const { job, tools, branch } = update;
  const { launcher } = tools.install();
  let current: StepName = 'code';
  const onLine = (line: string) => {
    const next = stepOfLine(line, current);
    if (next !== current) {
      job.find(current).status = current === 'code' ? 'ok' : 'pending';
      job.enter(next);
      current = next;
    }
    job.log(line);
    const reason = partialityIn(line);
    if (reason === undefined) return;
    if (/node/i.test(reason)) job.leftUndone('dependencies', notice('node_packages_failed', { path: tools.directory }));
    else job.leftUndone('code', notice('updater_partial', { reason: reason || line.trim() }));
  };
  // A kill in the middle of pip can take the launcher with it. Installing the dependencies brings it back.
  if (!launcher && start.commit !== update.target.commit) throw launcherMissing(tools.directory);
  const nothing = { ok: true, code: 0, timedOut: false, lines: [], stdout: '', receipt: undefined };
  const result: UpdaterResult = launcher ? await runOwnUpdater(tools, launcher, onLine, branch) : nothing;
  // Newer releases stop the gateways before they move the code, so even an early failure can leave those down.
  update.touched ||=
    current !== 'code' ||
    (await tools.git.changes()).length > 0 ||
    result.lines.some((line) => /stopp|paus/i.test(line));
  job.find(current).status = 'pending';
  job.enter('code');
  for (const step of result.receipt?.steps ?? []) job.log(`Receipt: ${step}`.trim());
  for (const followup of result.receipt?.followups ?? []) job.leftUndone('code', notice('updater_followup', followup));
  return result;
}

/** Goes by where HEAD is, and not by the exit code alone. */
async function judge(update: Update, result: UpdaterResult, start: Head, hadNothingToPull: boolean): Promise<void> {
  const { job, tools, target, point } = update;
  const { commit, branch } = await tools.git.head();
  if (commit !== start.commit) {
    if (commit !== target.commit)
      job.warn(notice('unexpected_commit', { actual: shortCommit(commit), expected: shortCommit(target.commit) }));
    return;
  }
  const reason = describeFailure(result);
  if (result.code === 2 || result.receipt?.outcome === 'refused') {
    throw new AppError('updater_refused', `Hermes's updater refused: ${reason}.`, { reason });
  }
  if (hadNothingToPull) return;
  // Hermes takes back a release that does not compile by itself.
  if (!result.ok && result.lines.some((line) => /syntax ?error/i.test(line))) {
    job.find('syntax').status = 'failed';
    throw syntaxCheckFailed(result.lines.find((line) => /SyntaxError/.test(line))?.trim() ?? reason);
  }
  if (!result.ok) throw updaterFailed(reason);
  const isAsBefore = commit === point.install?.commit && branch === point.install.branch;
  if (target.kind !== 'channel' || !isAsBefore) throw updaterFailed('it reported success, but the code has not moved');
  update.heldBack = true;
}

function wasKilled({ code, timedOut, receipt }: UpdaterResult): boolean {
  return timedOut || code === null || code >= 128 || receipt?.outcome === 'interrupted';
}

function updaterFailed(reason: string): AppError {
  const message = `Hermes's updater failed: ${reason}. Read its log, or try the git driver.`;
  return new AppError('updater_failed', message, { reason });
}

function stoppedHalfWay(result: UpdaterResult): AppError {
  const message = `Hermes's updater stopped after it had moved the code: ${describeFailure(result)}. Finish the update, or roll back.`;
  return new AppError('update_interrupted', message, { unfinished: true });
}
