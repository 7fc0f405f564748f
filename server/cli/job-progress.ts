import { JOB_STEP_TITLES, type Progress } from '@/server/rules/jobs';
import type { Context } from '@/server/services/context';
import { paint } from './format';
import { note } from './invocation';
import { throttled } from './throttle';

/** The same context, which tells someone at a terminal how far long work has come. */
export function withProgress(ctx: Context): Context {
  const onProgress = throttled(({ step, fraction }: Progress) => {
    const share = fraction === undefined ? '' : ` ${Math.round(fraction * 100)}%`;
    note(paint('dim', `${JOB_STEP_TITLES[step]}…${share}`, process.stderr));
  });
  return process.stderr.isTTY ? { ...ctx, onProgress } : ctx;
}
