import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '@/server/rules/errors';
import { Thread } from '@/server/system/thread';
import { contextOptions, type Context, type Resource } from '../../context';
import { announceChange } from '../../watcher';
import { nameScope, type Scope, type ScopeName } from '../scopes';
import type { SliceOptions, SliceResult } from './sync-slice';

const POLL_MS = 300;
/** Short enough that a new message need not wait for a build. */
const SLICE_MS = 500;
/** A sweep takes a twentieth of one core. */
const SWEEP_MS = 150;
const SWEEP_PAUSE_MS = 3000;
/** How often open pages hear of a build's progress. Each time, they search again. */
const PROGRESS_MS = 1500;
/** Lets another process have the lock between two slices. */
const BREATH_MS = 5;
/** Longer than the pause between a sweep's slices. */
const LINGER_MS = 5000;

export interface Request extends Pick<SliceOptions, 'recheck' | 'rebuild'> {
  /** How long to wait, if that is longer than a search would. */
  patienceMs?: number;
}
export type SliceCall = [ScopeName, SliceOptions];

interface Tracked {
  scope: Scope;
  /** What the next slice is to do, and who waits for the index to be whole after it. */
  request?: Request;
  waiting: (() => void)[];
  /** When it last went from whole to behind. */
  behindSince?: number;
  failure?: unknown;
  watched?: boolean;
  seenStamp?: string;
  toCopy?: number;
  /** When to go on unasked, while there is sweeping to do or a failure that may pass. */
  dueAt?: number;
  sweptAt: number;
  announcedAt: number;
}

/** Keeps the indexes up to date in the background, giving each a slice in turn. */
class Indexer {
  /** A search waits this long for an index that has just fallen behind, and so not at all during a long build. */
  patienceMs = 1500;
  private readonly tracked = new Map<string, Tracked>();
  private readonly thread: Thread<SliceCall, SliceResult>;
  private running?: Promise<void>;
  private poller?: NodeJS.Timeout;
  private closing = false;

  constructor(private readonly ctx: Context) {
    this.thread = new Thread('search-index', { data: contextOptions(ctx), lingerMs: LINGER_MS });
  }

  /** From now on, follows the scope's changes unasked. While there are none, it only reads file metadata. */
  watch(scope: Scope): void {
    this.track(scope).watched = true;
    this.poller ??= setInterval(() => this.poll(), POLL_MS).unref();
    this.poll();
  }

  /** Resolves once the index is whole, or has failed. */
  request(scope: Scope, { recheck = [], rebuild }: Request = {}): Promise<void> {
    const entry = this.track(scope);
    const earlier = entry.request;
    entry.request = { recheck: [...(earlier?.recheck ?? []), ...recheck], rebuild: rebuild ?? earlier?.rebuild };
    entry.behindSince ??= performance.now();
    this.running ??= this.drain();
    return new Promise((resolve) => entry.waiting.push(resolve));
  }

  /** True if the index is whole in time. Throws what stopped the worker. */
  async wait(scope: Scope, request?: Request): Promise<boolean> {
    const done = this.request(scope, request);
    const entry = this.track(scope);
    const lag = performance.now() - (entry.behindSince ?? performance.now());
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<false>((resolve) => {
      timer = setTimeout(resolve, Math.max(request?.patienceMs ?? 0, this.patienceMs - lag), false);
    });
    const isWhole = await Promise.race([done.then(() => true), late]);
    clearTimeout(timer);
    if (entry.failure instanceof Error) throw entry.failure;
    return isWhole;
  }

  /** Why the last slice failed, if it did. */
  failure(scope: Scope): unknown {
    return this.track(scope).failure;
  }

  async close(): Promise<void> {
    this.closing = true;
    clearInterval(this.poller);
    await this.running;
    for (const { waiting } of this.tracked.values()) for (const resolve of waiting) resolve();
    await this.thread.stop();
  }

  private track(scope: Scope): Tracked {
    const entry = this.tracked.get(scope.file) ?? { scope, waiting: [], sweptAt: -Infinity, announcedAt: -Infinity };
    this.tracked.set(scope.file, entry);
    return Object.assign(entry, { scope });
  }

  private poll(): void {
    for (const entry of this.tracked.values()) {
      if (!entry.watched || entry.request) continue;
      const isDue = performance.now() >= (entry.dueAt ?? Infinity) && isRested(entry);
      if (isDue || entry.scope.stamp() !== entry.seenStamp) void this.request(entry.scope);
    }
  }

  private async drain(): Promise<void> {
    // What a search found to be deleted leaves the index even if the process is about to end.
    const isDue = ({ request }: Tracked) => request && (!this.closing || request.recheck?.length);
    do {
      await sleep(BREATH_MS);
      for (const entry of this.tracked.values()) if (isDue(entry)) await this.runSlice(entry);
    } while ([...this.tracked.values()].some(isDue));
    this.running = undefined;
  }

  private async runSlice(entry: Tracked): Promise<void> {
    const { scope, request, waiting } = entry;
    const stamp = scope.stamp();
    const sweepMs = isRested(entry) ? SWEEP_MS : 0;
    let isNews = stamp !== entry.seenStamp || entry.failure !== undefined;
    Object.assign(entry, { request: undefined, waiting: [], seenStamp: stamp, dueAt: undefined });
    try {
      const result = await this.thread.ask([nameScope(scope), { ...request, budgetMs: SLICE_MS, sweepMs }]);
      entry.failure = undefined;
      if (result.sweepDue) entry.dueAt = performance.now() + result.restMs;
      const hasProgressed = result.changed || result.toCopy !== (entry.toCopy ?? 0);
      const isDone = result.pending + result.toCopy === 0;
      entry.toCopy = result.toCopy;
      isNews ||= hasProgressed && (isDone || performance.now() - entry.announcedAt >= PROGRESS_MS);
      if (!isDone || result.packingDue) entry.request ??= {};
      if (result.pending > 0) entry.waiting.push(...waiting.splice(0));
    } catch (error) {
      isNews = entry.failure === undefined;
      entry.failure = error;
      // Damage stays until the file changes.
      if (!hasCode(error, 'state_db_damaged', 'state_db_unreadable')) entry.dueAt = 0;
    }
    if (sweepMs > 0) entry.sweptAt = performance.now();
    if (!entry.request || waiting.length > 0) entry.behindSince = entry.request && performance.now();
    for (const resolve of waiting) resolve();
    if (!isNews) return;
    entry.announcedAt = performance.now();
    announceChange(this.ctx, 'sessions');
  }
}

function isRested({ sweptAt }: Tracked): boolean {
  return performance.now() - sweptAt >= SWEEP_PAUSE_MS;
}

export const indexer: Resource<Indexer> = {
  open: (ctx) => new Indexer(ctx),
  close: (running) => running.close(),
};
