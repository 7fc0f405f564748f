import { linkOrigin } from '@/server/rules/access/reach';
import {
  addChannel,
  changeChannel,
  listChannels,
  removeChannel,
  testChannel,
} from '@/server/services/notifications/channels';
import { listEvents } from '@/server/services/notifications/list-events';
import {
  channelChange,
  channelInput,
  channelList,
  channelView,
  eventList,
  eventsInput,
  newChannel,
} from '@/server/services/notifications/schemas';
import { ownerProcedure, rest, router } from '../trpc';

export const notificationsRouter = router({
  events: ownerProcedure
    .meta(rest('GET', '/notifications/events', 'List what there is to tell the owner now'))
    .input(eventsInput)
    .output(eventList)
    .query(({ ctx, input }) => listEvents(ctx, input)),

  channels: ownerProcedure
    .meta(rest('GET', '/notifications/channels', 'List the addresses that notifications go to'))
    .output(channelList)
    .query(({ ctx }) => listChannels(ctx)),

  add: ownerProcedure
    .meta(rest('POST', '/notifications/channels', 'Send notifications to an ntfy topic or a webhook'))
    .input(newChannel)
    .output(channelView)
    .mutation(({ ctx, input }) => addChannel(ctx, input)),

  change: ownerProcedure
    .meta(rest('PATCH', '/notifications/channels/{id}', 'Change what a channel is told'))
    .input(channelChange)
    .output(channelView)
    .mutation(({ ctx, input }) => changeChannel(ctx, input)),

  remove: ownerProcedure
    .meta(rest('DELETE', '/notifications/channels/{id}', 'Stop sending to a channel'))
    .input(channelInput)
    .output(channelView)
    .mutation(({ ctx, input }) => removeChannel(ctx, input)),

  test: ownerProcedure
    .meta(rest('POST', '/notifications/channels/{id}/test', 'Send a test message now'))
    .input(channelInput)
    .output(channelView)
    .mutation(({ ctx, input }) => testChannel(ctx, input, linkOrigin(ctx.workspace.reach))),
});
