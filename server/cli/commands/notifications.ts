import { Argument, Option, type Command } from 'commander';
import { linkOrigin } from '@/server/rules/access/reach';
import { CHANNEL_KINDS, EVENT_KINDS, LANGUAGES, type ChannelKind } from '@/server/rules/notifications/events';
import { composeMessage } from '@/server/rules/notifications/message';
import { listServers } from '@/server/services/access/running-servers';
import type { ChannelChange, ChannelView } from '@/server/services/notifications/schemas';
import { formatTime, printable, table } from '../format';
import { examples } from '../help';
import { textArgument } from '../input';
import { action, note } from '../invocation';
import { wholeNumber } from '../options';

type WishOptions = Omit<ChannelChange, 'id'>;

const loadChannels = () => import('@/server/services/notifications/channels');
const loadSchemas = () => import('@/server/services/notifications/schemas');

export function registerNotifications(program: Command): void {
  const notifications = program
    .command('notifications')
    .description('be told, through ntfy or a webhook, when something needs you');
  const forChannel = (name: string) => notifications.command(name).argument('<id>', 'from "list"', wholeNumber);

  notifications
    .command('list')
    .description('list the channels, and how their last message fared')
    .action(
      action(async ({ ctx, print }) => {
        print(await (await loadChannels()).listChannels(ctx), ({ channels }) =>
          channels.length === 0
            ? 'No channel is set. Add one with "memdesk notifications add".'
            : describe(...channels),
        );
      }),
    );

  addWishOptions(notifications.command('add'))
    .description('send notifications to an address')
    .addArgument(new Argument('<kind>').choices(CHANNEL_KINDS))
    .argument('<url>', 'for ntfy, the address of the topic')
    .option('--token <token>', 'sent as a bearer token; "-" reads it from standard input')
    .addHelpText(
      'after',
      examples([
        'memdesk notifications add ntfy https://ntfy.sh/a-long-random-topic --language zh',
        'memdesk notifications add webhook https://hooks.example/memdesk --events waiting,lost --with-text',
      ]),
    )
    .action(
      action<WishOptions & { token?: string }>(async ({ ctx, options, args: [kind, url = ''], parse, print }) => {
        const input = { ...options, kind: kind as ChannelKind, url, token: await textArgument(options.token) };
        const checked = await parse((await loadSchemas()).newChannel, input);
        const channel = await (await loadChannels()).addChannel(ctx, checked);
        print(channel, describe);
        note(`Try it with "memdesk notifications test ${channel.id}".`);
        if (listServers(ctx).length === 0)
          note('Nothing is sent while memdesk is not running. "memdesk service install" keeps it running.');
      }),
    );

  addWishOptions(forChannel('set'))
    .description('change what a channel is told')
    .addHelpText('after', examples(['memdesk notifications set 1 --events waiting --no-with-text']))
    .action(
      action<WishOptions>(async ({ ctx, options, args: [id], parse, print }) => {
        const input = await parse((await loadSchemas()).channelChange, { ...options, id: Number(id) });
        print(await (await loadChannels()).changeChannel(ctx, input), describe);
      }),
    );

  forChannel('test')
    .description('send a test message now')
    .addHelpText('after', examples(['memdesk notifications test 1']))
    .action(
      action(async ({ ctx, args: [id], print }) => {
        const [server] = listServers(ctx);
        const channel = await (await loadChannels()).testChannel(ctx, { id: Number(id) }, server && linkOrigin(server));
        print(channel, ({ address }) => `${address} took the message.`);
      }),
    );

  forChannel('remove')
    .description('stop sending to a channel')
    .addHelpText('after', examples(['memdesk notifications remove 1']))
    .action(
      action(async ({ ctx, args: [id], print }) => {
        const channel = await (await loadChannels()).removeChannel(ctx, { id: Number(id) });
        print(channel, ({ address }) => `Nothing more is sent to ${address}`);
      }),
    );

  notifications
    .command('events')
    .description('show what there is to tell now, and send nothing')
    .option('--with-text', 'quote the start of each entry or write')
    .addHelpText('after', examples(['memdesk notifications events --json']))
    .action(
      action<WishOptions>(async ({ ctx, options: { withText = false }, print }) => {
        const { listEvents } = await import('@/server/services/notifications/list-events');
        print(await listEvents(ctx, { withText }), ({ events }) =>
          events.length === 0 ? 'There is nothing to tell.' : printable(composeMessage(events, 'en').body),
        );
      }),
    );
}

function addWishOptions(command: Command): Command {
  return command
    .option('--events <kinds>', `some of ${EVENT_KINDS.join(',')} (at first, all)`, (value) =>
      value.split(/[\s,]+/).filter(Boolean),
    )
    .option('--with-text', 'quote the start of each entry or write')
    .option('--no-with-text', 'quote nothing (as at first)')
    .addOption(new Option('--language <language>', 'of the messages (at first, en)').choices(LANGUAGES));
}

function describe(...channels: ChannelView[]): string {
  const rows = channels.map(({ id, kind, address, events, withText, language, lastSentAt, problem, retryAt }) => [
    id,
    kind,
    address,
    events.length === EVENT_KINDS.length ? 'all' : events.join() || 'none',
    withText ? 'yes' : 'no',
    language,
    problem
      ? `${problem.message}${retryAt ? ` Next try: ${formatTime(retryAt)}.` : ''}`
      : lastSentAt
        ? `sent ${formatTime(lastSentAt)}`
        : 'none yet',
  ]);
  return table(['ID', 'KIND', 'ADDRESS', 'EVENTS', 'TEXT', 'LANGUAGE', 'LAST MESSAGE'], rows);
}
