import type { Context } from '../context';
import { announceChange, changeFeed } from '../watcher';
import { CHANNELS_TOPIC } from './channels';
import { sendDue } from './send-due';

/** One turn of the agent's makes several writes, which belong in one message. */
const GATHER_MS = 5000;
/** For what touches no watched file: an update that was killed, or a channel that a command added. */
const ROUND_MS = 60_000;
const TOPICS = ['memory', 'pending', 'update', CHANNELS_TOPIC];

/** Sends notifications for as long as a server runs. Returns a function that stops it. */
export function startNotifier(ctx: Context, originOf: () => string): () => Promise<void> {
  const stopped = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let plannedAt = Infinity;
  let rounds = Promise.resolve();

  function plan(delayMs: number): void {
    if (stopped.signal.aborted || performance.now() + delayMs >= plannedAt) return;
    plannedAt = performance.now() + delayMs;
    clearTimeout(timer);
    timer = setTimeout(() => void (rounds = rounds.then(round)), delayMs);
  }

  async function round(): Promise<void> {
    plannedAt = Infinity;
    if (stopped.signal.aborted) return;
    // Settings shows the cause when it reads the same database.
    const dueAt = await sendDue(ctx, { origin: originOf(), signal: stopped.signal }).catch(() => Infinity);
    // Open pages now ask for the events, and show their own notifications.
    ctx.use(changeFeed).off('change', onChange);
    announceChange(ctx, CHANNELS_TOPIC);
    ctx.use(changeFeed).on('change', onChange);
    plan(Math.max(0, Math.min(dueAt - ctx.now().getTime(), ROUND_MS)));
  }

  function onChange(topic: string): void {
    if (TOPICS.includes(topic)) plan(GATHER_MS);
  }

  ctx.use(changeFeed).on('change', onChange);
  plan(GATHER_MS);
  return async () => {
    stopped.abort();
    clearTimeout(timer);
    await rounds;
  };
}
