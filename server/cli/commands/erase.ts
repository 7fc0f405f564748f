import type { Command } from 'commander';
import type { EraseReport } from '@/server/services/erase/schemas';
import { plural, printable, table } from '../format';
import { examples } from '../help';
import { textArgument } from '../input';
import { action } from '../invocation';

export function registerErase(memory: Command): void {
  memory
    .command('erase <text>')
    .description('erase a secret from all that memdesk stores, for good; "-" reads it from standard input')
    .option('--dry-run', 'only say where it is')
    .addHelpText(
      'after',
      examples(['memdesk memory erase "sk-example-1234" --dry-run', 'memdesk memory erase - < secret.txt']),
    )
    .action(
      action<{ dryRun?: boolean }>(async ({ ctx, options: { dryRun }, args: [text], parse, print }) => {
        const { eraseText } = await import('@/server/services/erase/erase-text');
        const { eraseInput } = await import('@/server/services/erase/schemas');
        const input = await parse(eraseInput, { text: await textArgument(text), dryRun });
        print(await eraseText(ctx, input), (report) => renderErasure(report, input.dryRun));
      }),
    );
}

function renderErasure({ erased, holders }: EraseReport, dryRun: boolean): string {
  const summary = `${dryRun ? 'Would erase' : 'Erased'} it from ${plural(erased, 'record')} in memdesk.`;
  if (holders.length === 0) return `${summary}\nIt was not found in Hermes's memory, pending writes or conversations.`;
  const rows = holders.map(({ profile, kind, location }) => [profile, kind, printable(location)]);
  return `${summary}\nHermes still holds it here:\n${table(['PROFILE', 'KIND', 'WHERE'], rows)}`;
}
