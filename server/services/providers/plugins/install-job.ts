import { resolveProfile } from '@/server/hermes/profiles';
import { toProblem } from '@/server/rules/errors';
import { killGroup } from '@/server/system/run-process';
import { announceChange } from '../../watcher';
import type { Context, Resource } from '../../context';
import type { ProfileInput } from '../../schemas';
import { checkedPlan, installPlugin, installRunning } from './install-plugin';
import type { InstallInput, InstallJob } from './schemas';

const KEPT_LINES = 500;

interface Tracked {
  job: InstallJob;
  pid?: number;
  finished?: Promise<unknown>;
}

/** Each profile's latest install, by its path. One that still runs ends with the server. */
const installs: Resource<Map<string, Tracked>> = {
  open: () => new Map(),
  async close(tracked) {
    for (const { job, pid, finished } of tracked.values()) {
      if (job.status === 'running') killGroup(pid, 'SIGTERM');
      await finished;
    }
  },
};

/** Answers at once. An install can take minutes, and goes on when the page is closed. */
export function startInstall(ctx: Context, input: InstallInput): { job: InstallJob } {
  const all = ctx.use(installs);
  if ([...all.values()].some(({ job }) => job.status === 'running')) throw installRunning();
  const { name, replaces } = checkedPlan(ctx, input);
  const job: InstallJob = { name, replaces: input.activate ? replaces : undefined, status: 'running', lines: [] };
  const tracked: Tracked = { job };
  all.set(resolveProfile(ctx.home, input.profile).path, tracked);
  tracked.finished = installPlugin(ctx, input, {
    onSpawn: (pid) => (tracked.pid = pid),
    onLine: (line) => (job.lines = [...job.lines.slice(1 - KEPT_LINES), line]),
  })
    .then(
      (result) => Object.assign(job, { status: 'done', result }),
      (error: unknown) => Object.assign(job, { status: 'failed', problem: toProblem(error) }),
    )
    .finally(() => announceChange(ctx, 'providers'));
  return { job };
}

export function readInstall(ctx: Context, input: ProfileInput): { job: InstallJob | null } {
  return { job: ctx.use(installs).get(resolveProfile(ctx.home, input.profile).path)?.job ?? null };
}
