import { setTimeout as sleep } from 'node:timers/promises';
import { toProblem, type Problem } from '@/server/rules/errors';
import { outcomeOfProblem, STEP_TITLES, type Outcome } from '@/server/rules/install/update';
import { markSeen, showRun } from '@/server/services/install/update/read-status';
import type { Preflight, RunView, StepView } from '@/server/services/install/update/schemas';
import type { Invocation } from '../../command';
import { note, printable } from '../../format';
import { withScope } from '../../suggest';
import { renderPreflight, renderRun } from './update-views';

const POLL_MS = 150;
const RESULTS = { ok: '✓ done', warning: '! done, with a warning', failed: '✗ failed', skipped: '- skipped.' };

/** Starts a run and follows it. What keeps it from starting is printed in the shape of a run too. */
export async function startAndFollow(
  invocation: Invocation,
  start: () => Promise<RunView>,
): Promise<RunView | undefined> {
  let run: RunView;
  try {
    run = await start();
  } catch (error) {
    const problem = toProblem(error);
    if (!invocation.options.json || problem.code === 'invalid_input') throw error;
    invocation.print(withoutRun(outcomeOfProblem(problem), null, problem), () => '');
    process.exitCode = 1;
    return undefined;
  }
  return follow(invocation, run);
}

/** Prints a run's steps and logs as they come. The run is a process of its own, so Ctrl-C only stops the watching. */
export async function follow({ ctx, options, print }: Invocation, first: RunView): Promise<RunView> {
  const leave = () => {
    note(withScope('\nIt goes on in the background. "memdesk update status" shows how.', options));
    process.exit(130);
  };
  process.once('SIGINT', leave);
  const [showSteps, showRecovery] = [stepPrinter(''), stepPrinter('rolling back ')];
  let run = first;
  for (; ; run = await showRun(ctx, { id: run.id })) {
    showSteps(run.steps);
    showRecovery(run.recovery);
    if (run.state !== 'running') break;
    await sleep(POLL_MS);
  }
  process.off('SIGINT', leave);
  note('');
  print(run, () => withScope(renderRun(run), options));
  if (process.stdout.isTTY) await markSeen(ctx, run);
  const wanted: (Outcome | null)[] = run.kind === 'rollback' ? ['rolled_back'] : ['updated', 'up_to_date'];
  if (!wanted.includes(run.outcome)) process.exitCode = 1;
  return run;
}

/** A check has done its job once it could compare. An update that is blocked has not. */
export function printPreflight({ options, print }: Invocation, report: Preflight, wantsUpdate: boolean): void {
  const [blocker] = report.blockers;
  const failure = wantsUpdate || !report.comparison ? blocker : undefined;
  const outcome = failure ? outcomeOfProblem(failure) : report.status === 'up_to_date' ? 'up_to_date' : null;
  const base = withoutRun(outcome, report.head?.commit ?? null, failure);
  const to = outcome === null ? (report.target?.commit ?? null) : base.to;
  print({ ...base, to, ...report }, () => withScope(renderPreflight(report), options));
  if (failure) process.exitCode = 1;
}

function withoutRun(outcome: Outcome | null, commit: string | null, error?: Problem) {
  return { outcome, from: commit, to: commit, restorePoint: null, steps: [], error };
}

/**
 * Gives a function that prints what is new in the steps each time that it is called. Hermes's updater works on later
 * steps before we have checked the syntax. Meanwhile its lines go under the code step.
 */
function stepPrinter(prefix: string): (steps: readonly StepView[]) => void {
  const printed = new Map<string, number>();
  let at = 0;
  let headed = -1;

  function printLog({ name, log, lineCount }: StepView): void {
    const unseen = lineCount - (printed.get(name) ?? 0);
    printed.set(name, lineCount);
    for (const line of unseen > 0 ? log.slice(-unseen) : []) note(`    ${printable(line)}`, 'dim');
  }

  return (steps) => {
    for (let step = steps[at]; step && step.status !== 'pending'; step = steps[++at]) {
      const { name, status, reason, lineCount } = step;
      if (status === 'skipped' && !reason && lineCount === (printed.get(name) ?? 0)) continue;
      if (headed < at) note(`[${prefix}${at + 1}/${steps.length}] ${STEP_TITLES[name]}`, 'bold');
      headed = at;
      printLog(step);
      if (status === 'running' || steps[at + 1]?.status === 'pending') break;
      note(`    ${[RESULTS[status], reason?.message].filter(Boolean).join(' ')}`);
    }
    if (steps[at]?.name === 'code') steps.slice(at + 1).forEach(printLog);
  };
}
