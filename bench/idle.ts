import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { report } from './harness';
import { processStats } from './process-stats';

export async function reportIdle(
  pid: number | undefined,
  condition: string,
  { waitMs = 20_000, lookMs = 20_000 } = {},
): Promise<void> {
  await sleep(waitMs);
  const before = processStats(pid);
  await sleep(lookMs);
  const { megabytes, cpuMs } = processStats(pid);
  const bare =
    Number(execFileSync(process.execPath, ['-p', 'process.memoryUsage.rss()'], { env: {} as NodeJS.ProcessEnv })) / 1e6;
  const share = ((cpuMs - before.cpuMs) / lookMs) * 100;
  report({
    name: `idle memory, ${condition}`,
    ours: `${megabytes} MB`,
    baseline: `bare node ${bare.toFixed(0)} MB`,
    target: '200 MB',
    met: megabytes < 200,
  });
  report({
    name: `idle CPU, ${condition}`,
    ours: `${share.toFixed(2)}% of a core`,
    target: '1%',
    met: share < 1,
  });
}
