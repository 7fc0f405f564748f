import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Profile } from '@/server/hermes/profiles';
import { fromProblem, type Problem } from '@/server/rules/errors';
import { packagePath } from '@/server/system/package-root';
import type { Context } from '../../context';
import type { Scope } from '../scopes';
import type { SliceOptions, SliceResult } from './sync-slice';

export type WorkerData = Pick<Context, 'home' | 'dataDirectory' | 'env'>;
export type WorkerReply = { result: SliceResult } | { problem: Problem };

export interface WorkerRequest {
  profile: Profile;
  store: string;
  options: SliceOptions;
}

/** Longer than the pause between a sweep's slices. */
const LINGER_MS = 5000;

/** Runs slices, one at a time, in a thread that exists only while there is work, so that its memory is given back. */
export class WorkerClient {
  private worker?: Worker;
  private linger?: NodeJS.Timeout;

  constructor(private readonly ctx: Context) {}

  async run({ profile, source }: Scope, options: SliceOptions): Promise<SliceResult> {
    clearTimeout(this.linger);
    const worker = (this.worker ??= this.start());
    worker.postMessage({ profile, store: source.name, options } satisfies WorkerRequest);
    try {
      const [reply] = (await once(worker, 'message')) as [WorkerReply];
      if ('problem' in reply) throw fromProblem(reply.problem);
      return reply.result;
    } finally {
      this.linger = setTimeout(() => void this.stop(), LINGER_MS).unref();
    }
  }

  /** Asks, and does not terminate: a thread that is killed inside SQLite can take the process with it. */
  async stop(): Promise<void> {
    clearTimeout(this.linger);
    const { worker } = this;
    this.worker = undefined;
    if (!worker) return;
    worker.postMessage('stop');
    await new Promise((resolve) => worker.once('exit', resolve));
  }

  private start(): Worker {
    const { home, dataDirectory, env } = this.ctx;
    const worker = new Worker(packagePath('dist', 'search-index.worker.js'), {
      workerData: { home, dataDirectory, env: { ...env } } satisfies WorkerData,
      execArgv: [],
      // While messages keep coming it never stops, and V8 would go on doubling this.
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    });
    // The slice that was running reports the error, and the next one starts a new thread.
    return worker.on('error', () => {
      if (this.worker === worker) this.worker = undefined;
    });
  }
}
