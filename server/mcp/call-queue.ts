import { setImmediate as nextTurn } from 'node:timers/promises';

/** A client may send calls without waiting. Writes run in the order sent, and a slow search holds none of them up. */
export class CallQueue {
  private lastWrite: Promise<unknown> = Promise.resolve();
  private readonly running = new Set<Promise<unknown>>();

  read<T>(call: () => Promise<T>): Promise<T> {
    const result = this.lastWrite.then(call);
    const settled = result.catch(() => undefined).finally(() => this.running.delete(settled));
    this.running.add(settled);
    return result;
  }

  write<T>(call: () => Promise<T>): Promise<T> {
    const result = this.read(call);
    this.lastWrite = result.catch(() => undefined);
    return result;
  }

  /** Waits for the calls that have arrived, and for their answers to be sent. */
  async drain(): Promise<void> {
    await nextTurn();
    await Promise.all(this.running);
    await nextTurn();
  }
}
