import path from 'node:path';
import { hasCode, toProblem } from '@/server/rules/errors';
import { chooseEvents, type NotifiableEvent } from '@/server/rules/notifications/events';
import { composeMessage } from '@/server/rules/notifications/message';
import type { NotificationChannel } from '@/server/storage/generated/client';
import { LockSet } from '@/server/system/lock';
import type { Context } from '../context';
import { updateChannel, viewChannel } from './channels';
import { listEvents } from './list-events';
import { postMessage } from './post-message';

/** Whatever happens within this time of a message goes into the next one. */
const GAP_MS = 60_000;
const RETRY_SECONDS = [10, 30, 120, 300, 900, 900, 900];
const LONGEST_ASKED_SECONDS = 3600;
const REMEMBERED_MS = 30 * 24 * 60 * 60_000;
/** A query takes at most 999 values. */
const IDS_PER_QUERY = 300;

interface Sender {
  origin: string;
  signal?: AbortSignal;
}

/** Sends each channel one message with what it has not heard of. Gives the time at which more is due, or Infinity. */
export async function sendDue(ctx: Context, sender: Sender): Promise<number> {
  const { notificationChannel } = await ctx.db();
  if ((await notificationChannel.count()) === 0) return Infinity;
  // Two servers may have the same home open.
  using lock = await LockSet.of([path.join(ctx.dataDirectory, 'notifications.lock')]);
  if (!lock.tryTake()) return Infinity;
  const { events } = await listEvents(ctx, { withText: true });
  const channels = await notificationChannel.findMany();
  // Side by side, so that one which hangs holds up no other. All are awaited, or they would outlive the lock.
  const results = await Promise.allSettled(channels.map((channel) => serve(ctx, channel, events, sender)));
  return Math.min(...results.map((result) => (result.status === 'fulfilled' ? result.value : Infinity)));
}

async function serve(ctx: Context, channel: NotificationChannel, all: NotifiableEvent[], sender: Sender) {
  const view = viewChannel(channel);
  const notified = await loadNotified(ctx, channel, all);
  const events = chooseEvents(all, view).filter(
    // A new channel hears of what waits, but not of what happened before it.
    ({ id, kind, at }) => !notified.has(id) && (kind === 'waiting' || new Date(at) >= channel.createdAt),
  );
  if (events.length === 0) {
    if (channel.retryAt) await updateChannel(ctx, channel.id, { failures: 0, retryAt: null });
    return Infinity;
  }
  const dueAt = channel.retryAt?.getTime() ?? (channel.lastSentAt?.getTime() ?? 0) + GAP_MS;
  const waitMs = dueAt - ctx.now().getTime();
  // A longer wait means that the clock was set back.
  if (waitMs > 0 && waitMs <= LONGEST_ASKED_SECONDS * 1000) return dueAt;

  let outcome: Partial<NotificationChannel>;
  try {
    await postMessage(channel, { message: composeMessage(events, view.language), events, ...sender });
    outcome = { problem: null, lastSentAt: ctx.now() };
  } catch (error) {
    if (sender.signal?.aborted) return Infinity;
    outcome = { problem: JSON.stringify(toProblem(error)) };
    const seconds = secondsToRetry(error, channel.failures);
    if (seconds !== undefined) {
      const retryAt = new Date(ctx.now().getTime() + seconds * 1000);
      await updateChannel(ctx, channel.id, { ...outcome, failures: channel.failures + 1, retryAt });
      return retryAt.getTime();
    }
  }
  // Noted after the sending, so that a crash between the two repeats a message and does not lose it.
  const data = events.map(({ id }) => ({ channelId: channel.id, eventId: id, createdAt: ctx.now() }));
  await (await ctx.db()).notifiedEvent.createMany({ data });
  await updateChannel(ctx, channel.id, { ...outcome, failures: 0, retryAt: null });
  return Infinity;
}

/** Undefined when it is time to give up, or another try would get the same answer. */
function secondsToRetry(error: unknown, failures: number): number | undefined {
  const usual = RETRY_SECONDS[failures];
  if (usual === undefined || !hasCode(error, 'channel_refused')) return usual;
  const { status, seconds = 0 } = error.details;
  if (status < 500 && status !== 408 && status !== 429) return undefined;
  return Math.max(usual, Math.min(seconds, LONGEST_ASKED_SECONDS));
}

/** The ids that a channel has heard of. Those that are old and over are forgotten. */
async function loadNotified(ctx: Context, { id: channelId }: NotificationChannel, events: NotifiableEvent[]) {
  const { notifiedEvent } = await ctx.db();
  const rows = await notifiedEvent.findMany({ where: { channelId } });
  const current = new Set(events.map(({ id }) => id));
  const longAgo = ctx.now().getTime() - REMEMBERED_MS;
  const lapsed = rows.filter(({ eventId, createdAt }) => !current.has(eventId) && createdAt.getTime() < longAgo);
  const ids = lapsed.slice(0, IDS_PER_QUERY).map(({ eventId }) => eventId);
  if (ids.length > 0) await notifiedEvent.deleteMany({ where: { channelId, eventId: { in: ids } } });
  return new Set(rows.map(({ eventId }) => eventId));
}
