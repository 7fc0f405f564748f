import type { JobStep } from '@/server/rules/jobs';
import type { Context } from '../context';

export interface Meter {
  /** Counts a part of the file in hand. */
  within: (bytes: number) => void;
  /** Counts a whole file. */
  passed: (bytes: number) => void;
}

/** Reports a step that goes through so many bytes, once for each hundredth. */
export function startMeter(ctx: Context, step: JobStep, totalBytes: number): Meter {
  let [passed, within, percent] = [0, 0, 0];
  ctx.onProgress?.({ step, fraction: 0 });
  function report(): void {
    const next = Math.min(100, Math.floor((100 * (passed + within)) / totalBytes));
    if (next > percent) ctx.onProgress?.({ step, fraction: (percent = next) / 100 });
  }
  return {
    within(bytes) {
      within += bytes;
      report();
    },
    passed(bytes) {
      [passed, within] = [passed + bytes, 0];
      report();
    },
  };
}
