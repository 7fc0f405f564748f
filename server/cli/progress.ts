import { JOB_STEP_TITLES, type Progress } from '@/server/rules/jobs';
import type { Context } from '@/server/services/context';
import { note, printable } from './format';

const PROGRESS_MS = 1000;

/** Shows progress once a second, and so says nothing about work that is over in a moment. */
export function throttled<Values extends unknown[]>(show: (...values: Values) => void): (...values: Values) => void {
  let shownAt = performance.now();
  return (...values) => {
    if (performance.now() - shownAt < PROGRESS_MS) return;
    shownAt = performance.now();
    show(...values);
  };
}

/** The same context, which tells someone at a terminal how far long work has come. */
export function withProgress(ctx: Context): Context {
  const onProgress = throttled(({ step, fraction }: Progress) => {
    const share = fraction === undefined ? '' : ` ${Math.round(fraction * 100)}%`;
    progress(`${JOB_STEP_TITLES[step]}…${share}`);
  });
  return process.stderr.isTTY ? { ...ctx, onProgress } : ctx;
}

/** Tells someone at a terminal what the wait is for. */
export function progress(line: string): void {
  if (process.stderr.isTTY) note(printable(line), 'dim');
}

/** At a terminal, whatever is printed next takes its place, and must be longer. */
export function passingNote(line: string): void {
  process.stderr.write(`${line}${process.stderr.isTTY ? '\r' : '\n'}`);
}
