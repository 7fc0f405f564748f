import { linkOrigin } from '@/server/rules/access/reach';
import {
  addChannel,
  changeChannel,
  listChannels,
  removeChannel,
  testChannel,
} from '@/server/services/notifications/channels';
import { listEvents } from '@/server/services/notifications/list-events';
import * as schemas from '@/server/services/notifications/schemas';
import { call, DELETE, GET, PATCH, POST, router } from '../trpc';

export const notificationsRouter = router({
  events: GET('/notifications/events', 'List what there is to tell the owner now')
    .input(schemas.eventsInput)
    .output(schemas.eventList)
    .query(call(listEvents)),

  channels: GET('/notifications/channels', 'List the addresses that notifications go to')
    .output(schemas.channelList)
    .query(call(listChannels)),

  add: POST('/notifications/channels', 'Send notifications to an ntfy topic or a webhook')
    .input(schemas.newChannel)
    .output(schemas.channelView)
    .mutation(call(addChannel)),

  change: PATCH('/notifications/channels/{id}', 'Change what a channel is told')
    .input(schemas.channelChange)
    .output(schemas.channelView)
    .mutation(call(changeChannel)),

  remove: DELETE('/notifications/channels/{id}', 'Stop sending to a channel')
    .input(schemas.channelInput)
    .output(schemas.channelView)
    .mutation(call(removeChannel)),

  test: POST('/notifications/channels/{id}/test', 'Send a test message now')
    .input(schemas.channelInput)
    .output(schemas.channelView)
    .mutation(({ ctx, input }) => testChannel(ctx, input, linkOrigin(ctx.workspace.reach))),
});
