import { fork, type ChildProcess } from 'node:child_process';
import { AppError, fromProblem, type Problem } from '@/server/rules/errors';
import type { Environment } from '@/server/system/environment';
import { packagePath } from '@/server/system/package-root';
import type { ModelName } from './catalog';

const IDLE_MS = 60_000;
/** Long enough for a slow disk to check and load a model. */
const PATIENCE_MS = 180_000;
const REMEMBERED_ANSWERS = 3000;

export interface ModelRequest {
  model: ModelName;
  input: readonly [string, string?];
}

export type ModelReply = { output: number[]; peakBytes: number } | { problem: Problem };

/** The two local models, in a child process that exists only while there is work, so that its memory is given back. */
export class LocalModels {
  peakBytes = 0;
  private child?: ChildProcess;
  private idle?: NodeJS.Timeout;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly answers = new Map<string, Float32Array>();

  constructor(
    readonly folder: string,
    private readonly env: Environment,
  ) {}

  /** A unit vector. Texts that are about the same thing have close ones, in any language. */
  embed(text: string): Promise<Float32Array> {
    return this.run({ model: 'embedding', input: [text] });
  }

  /** The chances that the premise holds the hypothesis, and that it contradicts it. */
  async infer(premise: string, hypothesis: string): Promise<{ holds: number; contradicts: number }> {
    const [holds = 0, , contradicts = 0] = await this.run({ model: 'entailment', input: [premise, hypothesis] });
    return { holds, contradicts };
  }

  stop(): void {
    clearTimeout(this.idle);
    this.child?.kill('SIGKILL');
    this.child = undefined;
  }

  /** One input at a time, so that a short question gets its turn in the middle of a check-up. */
  private async run(request: ModelRequest): Promise<Float32Array> {
    const key = JSON.stringify(request);
    const known = () => this.answers.get(key);
    const answering = known() ?? this.queue.then(() => known() ?? this.send(request));
    if (answering instanceof Promise) this.queue = answering.catch(() => undefined);
    const answer = await answering;
    if (this.answers.size >= REMEMBERED_ANSWERS) this.answers.clear();
    this.answers.set(key, answer);
    return answer;
  }

  private async send(request: ModelRequest): Promise<Float32Array> {
    clearTimeout(this.idle);
    const child = (this.child ??= this.start());
    const reply = await new Promise<ModelReply | undefined>((resolve) => {
      const settle = (answer?: ModelReply) => {
        clearTimeout(timer);
        child.off('message', settle).off('disconnect', settle);
        resolve(answer);
      };
      const timer = setTimeout(settle, PATIENCE_MS);
      child
        .on('message', settle)
        .on('disconnect', settle)
        .send(request, (error) => error && settle());
    });
    if (reply && 'output' in reply) {
      this.idle = setTimeout(() => this.stop(), IDLE_MS).unref();
      this.peakBytes = reply.peakBytes;
      return Float32Array.from(reply.output);
    }
    this.stop();
    if (reply?.problem.code === 'models_damaged') throw fromProblem(reply.problem);
    const reason = reply?.problem.message.split('\n')[0] ?? 'their process ended, perhaps for lack of memory';
    throw new AppError('models_failed', `The local models could not run: ${reason}`, { reason });
  }

  private start(): ChildProcess {
    const stdio = ['ignore', 'ignore', 'ignore', 'ipc'] as const;
    // Otherwise glibc keeps the 600 MB that loading uses and frees.
    const env: Environment = { ...this.env, MALLOC_MMAP_THRESHOLD_: '65536' };
    const child = fork(packagePath('dist', 'models.worker.js'), [this.folder], {
      env: env as NodeJS.ProcessEnv,
      execArgv: [],
      stdio: [...stdio],
    });
    return child.on('error', () => undefined);
  }
}
