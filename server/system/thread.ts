import { MessageChannel, parentPort, Worker, type MessagePort } from 'node:worker_threads';
import { fromProblem, toProblem, type Problem } from '@/server/rules/errors';
import { isRecord } from '@/server/rules/text';
import { packagePath } from './package-root';

// Each call brings a channel of its own for the answer. Closing it cancels the call, or tells of a thread's death.

type Handler<Input> = (input: Input, signal: AbortSignal) => Promise<unknown>;
type Call<Input> = { input: Input; port: MessagePort };
type Reply<Output> = { result: Output } | { problem: Problem };

interface ThreadOptions {
  data: unknown;
  /** How long it stays after its last call. */
  lingerMs: number;
  /** Answers the thread's own calls of `askParent`. */
  handle?: Handler<never>;
}

/** Runs calls in NAME.worker.ts, in a thread that exists only while there is work, so that its memory is given back. */
export class Thread<Input, Output> {
  private running?: { worker: Worker; exited: Promise<unknown>; failure?: unknown };
  private linger?: NodeJS.Timeout;
  private calls = 0;

  constructor(
    private readonly name: string,
    private readonly options: ThreadOptions,
  ) {}

  async ask(input: Input, signal?: AbortSignal): Promise<Output> {
    clearTimeout(this.linger);
    this.calls++;
    const running = this.running ?? this.start();
    try {
      return await ask<Output>(running.worker, input, signal);
    } catch (error) {
      throw running.failure ?? error;
    } finally {
      if (--this.calls === 0) this.linger = setTimeout(() => void this.stop(), this.options.lingerMs).unref();
    }
  }

  /** Asks, and does not terminate: a thread that is killed inside SQLite can take the process with it. */
  async stop(): Promise<void> {
    clearTimeout(this.linger);
    const { running } = this;
    this.running = undefined;
    running?.worker.postMessage('stop');
    await running?.exited;
  }

  private start() {
    const { data, handle } = this.options;
    const worker = new Worker(packagePath('dist', `${this.name}.worker.js`), {
      workerData: data,
      execArgv: [],
      // While calls keep coming it never stops, and V8 would go on doubling this.
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    });
    const running: NonNullable<typeof this.running> = {
      worker,
      exited: new Promise((resolve) => worker.once('exit', resolve)),
    };
    if (handle) worker.on('message', (call: Call<never>) => void answer(call, handle));
    // The calls that were running report the error, and the next one starts a new thread.
    worker.on('error', (error) => {
      running.failure = error;
      if (this.running === running) this.running = undefined;
    });
    return (this.running = running);
  }
}

/** For a worker: answers its `Thread`. When told to stop, it finishes its calls and then closes. */
export function serveParent<Input>(handle: Handler<Input>, close: () => Promise<void>): void {
  const answers = new Set<Promise<void>>();
  parentPort?.on('message', (call: Call<Input> | 'stop') => {
    if (call === 'stop') {
      void Promise.all(answers)
        .then(close)
        .finally(() => parentPort?.close());
      return;
    }
    const answered = answer(call, handle).finally(() => answers.delete(answered));
    answers.add(answered);
  });
}

export function askParent<Output>(input: unknown): Promise<Output> {
  if (!parentPort) throw new Error('The main thread has no parent.');
  return ask(parentPort, input);
}

function ask<Output>(other: Worker | MessagePort, input: unknown, signal?: AbortSignal): Promise<Output> {
  signal?.throwIfAborted();
  const { port1: own, port2: port } = new MessageChannel();
  const close = () => own.close();
  signal?.addEventListener('abort', close);
  return new Promise<Output>((resolve, reject) => {
    own.once('message', (reply: Reply<Output>) =>
      'problem' in reply ? reject(fromProblem(reply.problem)) : resolve(reply.result),
    );
    own.once('close', () => reject(new Error('The work was cancelled, or its thread has stopped.')));
    other.postMessage({ input, port } satisfies Call<unknown>, [port]);
  }).finally(() => {
    signal?.removeEventListener('abort', close);
    close();
  });
}

/** A result's ArrayBuffers are moved, not copied. */
async function answer<Input>({ input, port }: Call<Input>, handle: Handler<Input>): Promise<void> {
  const cancelled = new AbortController();
  port.once('close', () => cancelled.abort());
  try {
    const result = await handle(input, cancelled.signal);
    const buffers = isRecord(result) ? Object.values(result).filter((value) => value instanceof ArrayBuffer) : [];
    port.postMessage({ result } satisfies Reply<unknown>, buffers);
  } catch (error) {
    port.postMessage({ problem: toProblem(error) } satisfies Reply<unknown>);
  }
}
