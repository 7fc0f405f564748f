import type { Command } from 'commander';
import { STORES, type Target } from '@/server/rules/targets';
import type { EraseReport, HistoryWrite, RevisionView } from '@/server/services/history/schemas';
import { changeLines, formatTime, meter, paint, plural, printable, table } from '../format';
import { textArgument } from '../input';
import { action } from '../invocation';
import { targetOption, wholeNumber } from '../options';

const loadSchemas = () => import('@/server/services/history/schemas');

export function registerMemoryHistory(memory: Command): void {
  memory
    .command('history')
    .description('list the changes, newest first')
    .addOption(targetOption('only this store'))
    .option('-n, --limit <count>', 'how many to show', wholeNumber, 20)
    .option('--before <id>', 'only revisions older than this one', wholeNumber)
    .action(
      action<{ target?: Target; limit: number; before?: number }>(async ({ ctx, options, profile, parse, print }) => {
        const { listHistory } = await import('@/server/services/history/list-history');
        const input = await parse((await loadSchemas()).historyInput, {
          ...options,
          profile: profile(),
          cursor: options.before,
        });
        print(await listHistory(ctx, input), ({ revisions }) => revisions.map(renderRevision).join('\n\n'));
      }),
    );

  memory
    .command('undo')
    .description('undo one change and keep the later ones')
    .argument('[id]', 'a revision from "history" (default: the latest change not yet undone)', wholeNumber)
    .addOption(targetOption('the latest change of this store'))
    .option('--force', 'undo even if the store then exceeds its limit')
    .action(
      action<{ target?: Target; force?: boolean }>(async ({ ctx, options, args: [id], profile, parse, print }) => {
        const { undoChange } = await import('@/server/services/history/undo-change');
        const input = await parse((await loadSchemas()).undoInput, {
          ...options,
          profile: profile(),
          id: id ? Number(id) : undefined,
        });
        print(await undoChange(ctx, input), renderWrite);
      }),
    );

  memory
    .command('restore')
    .description('put back the whole file as it was at a revision')
    .argument('<id>', 'a revision from "history"', wholeNumber)
    .action(
      action(async ({ ctx, args: [id], profile, parse, print }) => {
        const { restoreRevision } = await import('@/server/services/history/restore-revision');
        const input = await parse((await loadSchemas()).revisionInput, { profile: profile(), id: Number(id) });
        print(await restoreRevision(ctx, input), renderWrite);
      }),
    );

  memory
    .command('erase <text>')
    .description('erase a secret from all that memdesk stores, for good; "-" reads it from standard input')
    .option('--dry-run', 'only say where it is')
    .action(
      action<{ dryRun?: boolean }>(async ({ ctx, options: { dryRun }, args: [text], parse, print }) => {
        const { eraseText } = await import('@/server/services/history/erase-text');
        const input = await parse((await loadSchemas()).eraseInput, { text: await textArgument(text), dryRun });
        print(await eraseText(ctx, input), (report) => renderErasure(report, input.dryRun));
      }),
    );
}

function renderRevision({ id, at, target, actor, cause, changes, entryCount }: RevisionView): string {
  const what =
    cause === 'baseline'
      ? `first seen, with ${plural(entryCount, 'entry', 'entries')}`
      : `${cause} by ${printable(actor.name ?? actor.kind)}`;
  const heading = `${paint('bold', `#${id}`)}  ${formatTime(at)}  ${STORES[target].fileName}  ${cause === 'outside' ? 'changed outside memdesk' : what}`;
  return [heading, ...changeLines(changes)].join('\n');
}

function renderWrite({ target, revision, changes, used, limit }: HistoryWrite): string {
  if (revision === undefined) return `${STORES[target].fileName} is already in that state.`;
  return [...changeLines(changes), `${STORES[target].fileName}  ${meter(used, limit)}`].join('\n');
}

function renderErasure({ erased, holders }: EraseReport, dryRun: boolean): string {
  const summary = `${dryRun ? 'Would erase' : 'Erased'} it from ${plural(erased, 'record')} of memdesk's.`;
  if (holders.length === 0) return `${summary}\nIt was not found in Hermes's memory, pending writes or conversations.`;
  const rows = holders.map(({ profile, kind, location }) => [profile, kind, printable(location)]);
  return `${summary}\nHermes still holds it here:\n${table(['PROFILE', 'KIND', 'WHERE'], rows)}`;
}
