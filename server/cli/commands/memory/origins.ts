import type { Target } from '@/server/rules/targets';
import type { Origins } from '@/server/services/doctor/schemas';
import { command, type Command } from '../../command';
import { formatTime, oneLine, printable, table } from '../../format';

const AUTHORS = {
  hermes: 'Hermes',
  owner: 'you',
  agent: 'an agent',
  outside: 'Hermes or an editor',
  unknown: 'unknown',
};

export function registerOrigins(memory: Command): void {
  command(memory, 'origins', 'say when each entry appeared and who wrote it')
    .target()
    .examples('origins --target user')
    .run<{ target: Target }>(async ({ ctx, options: { target }, profile, print }) => {
      const { readOrigins } = await import('@/server/services/doctor/read-origins');
      const { catchUp } = await import('../doctor/lost');
      await catchUp(ctx, profile);
      print(await readOrigins(ctx, { profile, target }), renderOrigins);
    });
}

function renderOrigins({ origins }: Origins): string {
  if (origins.length === 0) return 'There are no entries.';
  const rows = origins.map(({ text, author, name, at, isUpperBound, message }) => [
    at ? `${isUpperBound ? 'before ' : ''}${formatTime(at)}` : 'unknown',
    printable(name ? `${AUTHORS[author]} (${name})` : AUTHORS[author]),
    message ? printable(`${message.sessionId} #${message.messageId ?? ''}`) : '',
    oneLine(text, 50),
  ]);
  return table(['APPEARED', 'BY', 'MESSAGE', 'ENTRY'], rows);
}
