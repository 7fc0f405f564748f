import { STEP_TITLES } from '@/server/rules/install/update';
import type { RunView, StepView } from '@/server/services/install/update/schemas';
import { paint, printable } from '../../format';
import { note } from '../../invocation';

const RESULTS = { ok: '✓ done', warning: '! done, with a warning', failed: '✗ failed', skipped: '- skipped.' };

/** Gives a function that prints what is new in a run each time that it is called. */
export function progressPrinter(): (run: RunView) => void {
  const [printSteps, printRecovery] = [stepPrinter(''), stepPrinter('rolling back ')];
  return ({ steps, recovery }) => {
    printSteps(steps);
    printRecovery(recovery);
  };
}

/** Hermes's updater works on later steps before we have checked the syntax. Meanwhile its lines go under the code step. */
function stepPrinter(prefix: string): (steps: readonly StepView[]) => void {
  const printed = new Map<string, number>();
  let at = 0;
  let headed = -1;

  function printLog({ name, log, lineCount }: StepView): void {
    const unseen = lineCount - (printed.get(name) ?? 0);
    printed.set(name, lineCount);
    for (const line of unseen > 0 ? log.slice(-unseen) : [])
      note(paint('dim', `    ${printable(line)}`, process.stderr));
  }

  return (steps) => {
    for (let step = steps[at]; step && step.status !== 'pending'; step = steps[++at]) {
      const { name, status, reason, lineCount } = step;
      if (status === 'skipped' && !reason && lineCount === (printed.get(name) ?? 0)) continue;
      if (headed < at) note(paint('bold', `[${prefix}${at + 1}/${steps.length}] ${STEP_TITLES[name]}`, process.stderr));
      headed = at;
      printLog(step);
      if (status === 'running' || steps[at + 1]?.status === 'pending') break;
      note(`    ${[RESULTS[status], reason?.message].filter(Boolean).join(' ')}`);
    }
    if (steps[at]?.name === 'code') steps.slice(at + 1).forEach(printLog);
  };
}
