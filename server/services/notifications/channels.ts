import { AppError, toProblem } from '@/server/rules/errors';
import { EVENT_KINDS } from '@/server/rules/notifications/events';
import { testMessage } from '@/server/rules/notifications/message';
import type { NotificationChannel } from '@/server/storage/generated/client';
import { jsonColumn } from '@/server/storage/json-columns';
import type { Context } from '../context';
import { problem } from '../schemas';
import { announceChange } from '../watcher';
import { checkAddress, postMessage } from './post-message';
import type { ChannelChange, ChannelInput, ChannelView, NewChannel } from './schemas';

export const CHANNELS_TOPIC = 'notifications';
const SHOWN_PATH_CHARS = 3;

const readProblem = jsonColumn('NotificationChannel.problem', problem);

export async function listChannels(ctx: Context): Promise<{ channels: ChannelView[] }> {
  const rows = await (await ctx.db()).notificationChannel.findMany({ orderBy: { id: 'asc' } });
  return { channels: rows.map(viewChannel) };
}

export async function addChannel(ctx: Context, input: NewChannel): Promise<ChannelView> {
  const url = checkAddress(input);
  const { notificationChannel: channels } = await ctx.db();
  const twin = await channels.findFirst({ where: { url } });
  if (twin) {
    const message = `That address is set already, as channel ${twin.id}. To change its token, remove it first.`;
    throw new AppError('channel_exists', message, { id: twin.id });
  }
  const data = { ...input, url, token: input.token || null, events: input.events.join(), createdAt: ctx.now() };
  return announced(ctx, await channels.create({ data }));
}

export async function changeChannel(ctx: Context, { id, events, ...change }: ChannelChange): Promise<ChannelView> {
  await loadChannel(ctx, id);
  await updateChannel(ctx, id, { ...change, events: events?.join() });
  return announced(ctx, await loadChannel(ctx, id));
}

export async function removeChannel(ctx: Context, { id }: ChannelInput): Promise<ChannelView> {
  const channel = await loadChannel(ctx, id);
  await (await ctx.db()).notificationChannel.deleteMany({ where: { id } });
  return announced(ctx, channel);
}

/** Sends a message now, and fails as that does. Once one gets through, what waits for a retry waits no longer. */
export async function testChannel(ctx: Context, { id }: ChannelInput, origin?: string): Promise<ChannelView> {
  const channel = await loadChannel(ctx, id);
  try {
    await postMessage(channel, { message: testMessage(viewChannel(channel).language), events: [], origin });
  } catch (error) {
    await updateChannel(ctx, id, { problem: JSON.stringify(toProblem(error)) });
    throw error;
  }
  await updateChannel(ctx, id, { problem: null, failures: 0, retryAt: null });
  return announced(ctx, await loadChannel(ctx, id));
}

/** Does nothing if the channel was removed meanwhile. */
export async function updateChannel(ctx: Context, id: number, data: Partial<NotificationChannel>): Promise<void> {
  await (await ctx.db()).notificationChannel.updateMany({ where: { id }, data });
}

export function viewChannel(channel: NotificationChannel): ChannelView {
  const { origin, pathname } = new URL(channel.url);
  return {
    id: channel.id,
    kind: channel.kind as ChannelView['kind'],
    address: pathname === '/' ? origin : `${origin}${pathname.slice(0, 1 + SHOWN_PATH_CHARS)}…`,
    events: EVENT_KINDS.filter((kind) => channel.events.split(',').includes(kind)),
    withText: channel.withText,
    language: channel.language as ChannelView['language'],
    lastSentAt: channel.lastSentAt?.toISOString(),
    problem: channel.problem === null ? undefined : readProblem(channel.problem),
    retryAt: channel.retryAt?.toISOString(),
  };
}

async function loadChannel(ctx: Context, id: number): Promise<NotificationChannel> {
  const channel = await (await ctx.db()).notificationChannel.findUnique({ where: { id } });
  if (channel) return channel;
  throw new AppError('channel_not_found', `There is no channel ${id}. It may have been removed.`, { id });
}

function announced(ctx: Context, channel: NotificationChannel): ChannelView {
  announceChange(ctx, CHANNELS_TOPIC);
  return viewChannel(channel);
}
