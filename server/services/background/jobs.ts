import { fork } from 'node:child_process';
import { AppError, fromProblem, hasCode, type Problem } from '@/server/rules/errors';
import type { JobKind, Progress } from '@/server/rules/jobs';
import { tidyShelves } from '@/server/storage/restore-points';
import { packagePath } from '@/server/system/package-root';
import type { Context, Resource } from '../context';
import { announceChange } from '../watcher';
import type { Work } from './background.worker';
import type { JobInput, JobList } from './schemas';

// Long work runs in a process and not in a thread. All of it survives a kill, so a kill can cancel it at once,
// even inside SQLite. And a database that it reads as a plain file loses no lock that the server holds on it.

type InputOf<Name extends keyof Work> = Parameters<Work[Name]>[1];
type ResultOf<Name extends keyof Work> = Awaited<ReturnType<Work[Name]>>;

export type Order = Pick<Context, 'home' | 'dataDirectory'> & { name: keyof Work; input: unknown };
export interface Report {
  progress?: Progress;
  result?: unknown;
  problem?: Problem;
}

const CANCELLED: Record<JobKind, string> = {
  erase: 'Cancelled. If erasing had begun, some copies may still hold the text: erase it again to finish.',
  restore_point: 'Cancelled. No restore point was made.',
  restore: 'Cancelled.',
  uninstall: 'Cancelled. Nothing was removed, and no export was kept. Start any gateway that was stopped.',
};

const running: Resource<Set<Job>> = { open: () => new Set() };

export class Job {
  progress: Progress = { step: 'starting' };
  cancellable = true;
  readonly cancellation = new AbortController();

  constructor(
    private readonly ctx: Context,
    readonly kind: JobKind,
  ) {}

  report(progress: Progress): void {
    this.progress = progress;
    this.ctx.onProgress?.(progress);
  }

  /** What follows must run to its end. */
  commit(): void {
    this.throwIfCancelled();
    this.cancellable = false;
  }

  throwIfCancelled(): void {
    if (this.cancellation.signal.aborted) throw new AppError('cancelled', CANCELLED[this.kind], { kind: this.kind });
  }

  async run<Name extends keyof Work>(name: Name, input: InputOf<Name>): Promise<ResultOf<Name>> {
    this.throwIfCancelled();
    const { home, dataDirectory, env } = this.ctx;
    const child = fork(packagePath('dist', 'background.worker.js'), {
      env: env as NodeJS.ProcessEnv,
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      signal: this.cancellation.signal,
      killSignal: 'SIGKILL',
    });
    let last: Report = {};
    child.on('message', (report: Report) => (report.progress ? this.report(report.progress) : (last = report)));
    child.on('error', () => undefined).send({ home, dataDirectory, name, input } satisfies Order);
    const end = await new Promise<string | number | null>((resolve) =>
      child.once('close', (code, signal) => resolve(signal ?? code)),
    );
    if ('result' in last) return last.result as ResultOf<Name>;
    this.throwIfCancelled();
    throw last.problem ? fromProblem(last.problem) : new Error(`Its process ended early (${end}). Try again.`);
  }
}

/** Lists the work as a job for as long as it runs. */
export async function withJob<T>(ctx: Context, kind: JobKind, work: (job: Job) => Promise<T>): Promise<T> {
  const job = new Job(ctx, kind);
  ctx.use(running).add(job);
  try {
    return await work(job);
  } catch (error) {
    if (hasCode(error, 'cancelled')) await tidyShelves(ctx.dataDirectory);
    throw error;
  } finally {
    ctx.use(running).delete(job);
    // What the other process announced reached nobody.
    if (kind !== 'uninstall') for (const topic of ['update', 'history']) announceChange(ctx, topic);
  }
}

export function inBackground<Name extends keyof Work>(ctx: Context, kind: JobKind, name: Name, input: InputOf<Name>) {
  return withJob(ctx, kind, (job) => {
    // A restore writes to the home, where half of it would be worse than all or none.
    if (kind === 'restore') job.commit();
    return job.run(name, input);
  });
}

export function listJobs(ctx: Context): JobList {
  return { jobs: [...ctx.use(running)].map(({ kind, progress, cancellable }) => ({ kind, ...progress, cancellable })) };
}

/** The request that started such a job then fails with `cancelled`. */
export function cancelJobs(ctx: Context, { kind }: JobInput): { cancelled: number } {
  const jobs = [...ctx.use(running)].filter((job) => job.kind === kind && job.cancellable);
  for (const job of jobs) job.cancellation.abort();
  return { cancelled: jobs.length };
}
