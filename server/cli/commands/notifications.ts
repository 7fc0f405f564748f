import { linkOrigin } from '@/server/rules/access/reach';
import { CHANNEL_KINDS, EVENT_KINDS, LANGUAGES, type ChannelKind } from '@/server/rules/notifications/events';
import { composeMessage } from '@/server/rules/notifications/message';

import type { ChannelView } from '@/server/services/notifications/schemas';
import { command, wholeNumber, type Command } from '../command';
import { formatTime, note, printable, table } from '../format';
import { textArgument } from '../input';

const loadChannels = () => import('@/server/services/notifications/channels');
const loadServers = () => import('@/server/services/access/running-servers');
const schemas = () => import('@/server/services/notifications/schemas');

export function registerNotifications(program: Command): void {
  const notifications = command(
    program,
    'notifications',
    'be told, through ntfy or a webhook, when something needs you',
  );
  const forChannel = (name: string, description: string) =>
    command(notifications, name, description).argument('<id>', 'from "list"', wholeNumber);

  command(notifications, 'list', 'list the channels, and how their last message fared').run(async ({ ctx, print }) => {
    print(await (await loadChannels()).listChannels(ctx), ({ channels }) =>
      channels.length === 0 ? 'No channel is set. Add one with "memdesk notifications add".' : renderChannels(channels),
    );
  });

  addWishOptions(command(notifications, 'add', 'send notifications to an address'))
    .choice('<kind>', '', CHANNEL_KINDS)
    .argument('<url>', 'for ntfy, the address of the topic')
    .option('--token <token>', 'sent as a bearer token; "-" reads it from standard input')
    .examples(
      'add ntfy https://ntfy.sh/a-long-random-topic --language zh',
      'add webhook https://hooks.example/memdesk --events waiting,lost --with-text',
    )
    .run<{ token?: string }>(async ({ ctx, options, parse, print }, kind: ChannelKind, url: string) => {
      const input = { ...options, kind, url, token: await textArgument(options.token) };
      const { addChannel } = await loadChannels();
      const channel = await addChannel(ctx, await parse((await schemas()).newChannel, input));
      print(channel, renderChannel);
      note(`Try it with "memdesk notifications test ${channel.id}".`);
      if ((await loadServers()).listServers(ctx).length === 0)
        note('Nothing is sent while memdesk is not running. "memdesk service install" keeps it running.');
    });

  addWishOptions(forChannel('set', 'change what a channel is told'))
    .examples('set 1 --events waiting --no-with-text')
    .run(async ({ ctx, options, parse, print }, id: number) => {
      const input = await parse((await schemas()).channelChange, { ...options, id });
      print(await (await loadChannels()).changeChannel(ctx, input), renderChannel);
    });

  forChannel('test', 'send a test message now')
    .examples('test 1')
    .run(async ({ ctx, print }, id: number) => {
      const [server] = (await loadServers()).listServers(ctx);
      const channel = await (await loadChannels()).testChannel(ctx, { id }, server && linkOrigin(server));
      print(channel, ({ address }) => `${address} took the message.`);
    });

  forChannel('remove', 'stop sending to a channel')
    .examples('remove 1')
    .run(async ({ ctx, print }, id: number) => {
      const channel = await (await loadChannels()).removeChannel(ctx, { id });
      print(channel, ({ address }) => `Nothing more is sent to ${address}`);
    });

  command(notifications, 'events', 'show what there is to tell now, and send nothing')
    .option('--with-text', 'quote the start of each entry or write')
    .examples('events --json')
    .run<{ withText?: boolean }>(async ({ ctx, options: { withText = false }, print }) => {
      const { listEvents } = await import('@/server/services/notifications/list-events');
      print(await listEvents(ctx, { withText }), ({ events }) =>
        events.length === 0 ? 'There is nothing to tell.' : printable(composeMessage(events, 'en').body),
      );
    });
}

function addWishOptions(wishing: Command): Command {
  return wishing
    .option('--events <kinds>', `some of ${EVENT_KINDS.join(',')} (at first, all)`, (value) =>
      value.split(/[\s,]+/).filter(Boolean),
    )
    .option('--with-text', 'quote the start of each entry or write')
    .option('--no-with-text', 'quote nothing (as at first)')
    .choice('--language <language>', 'of the messages (at first, en)', LANGUAGES);
}

function renderChannel(channel: ChannelView): string {
  return renderChannels([channel]);
}

function renderChannels(channels: ChannelView[]): string {
  const rows = channels.map(({ id, kind, address, events, withText, language, lastSentAt, problem, retryAt }) => {
    const told = events.length === EVENT_KINDS.length ? 'all' : events.join() || 'none';
    const failed = problem && `${problem.message}${retryAt ? ` Next try: ${formatTime(retryAt)}.` : ''}`;
    const sent = lastSentAt ? `sent ${formatTime(lastSentAt)}` : 'none yet';
    return [id, kind, address, told, withText ? 'yes' : 'no', language, failed ?? sent];
  });
  return table(['ID', 'KIND', 'ADDRESS', 'EVENTS', 'TEXT', 'LANGUAGE', 'LAST MESSAGE'], rows);
}
