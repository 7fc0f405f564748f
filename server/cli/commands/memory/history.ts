import type { Command } from 'commander';
import { STORES, type Target } from '@/server/rules/targets';
import type { HistoryPage, HistoryWrite, RevisionView } from '@/server/services/memory/history/schemas';
import { changeLines, formatTime, meter, oneLine, paint, plural, printable, proposerName } from '../../format';
import { examples } from '../../help';
import { action } from '../../invocation';
import { targetOption, wholeNumber } from '../../options';

const loadSchemas = () => import('@/server/services/memory/history/schemas');

export function registerMemoryHistory(memory: Command): void {
  memory
    .command('history')
    .description('list the changes, newest first')
    .addOption(targetOption('only this store'))
    .option('-n, --limit <count>', 'how many to show', wholeNumber, 20)
    .option('--before <id>', 'only revisions older than this one', wholeNumber)
    .addHelpText('after', examples(['memdesk memory history --target user -n 5']))
    .action(
      action<{ target?: Target; limit: number; before?: number }>(async ({ ctx, options, profile, parse, print }) => {
        const { listHistory } = await import('@/server/services/memory/history/list-history');
        const input = await parse((await loadSchemas()).historyInput, {
          ...options,
          profile: profile(),
          cursor: options.before,
        });
        print(await listHistory(ctx, input), renderHistory);
      }),
    );

  memory
    .command('undo')
    .description('undo the whole of one action, and keep the later ones')
    .argument('[id]', 'a revision from "history" (default: the latest change not yet undone)', wholeNumber)
    .addOption(targetOption('the latest change of this store'))
    .option('--force', 'undo even if the store then exceeds its limit')
    .addHelpText('after', examples(['memdesk memory undo', 'memdesk memory undo 12']))
    .action(
      action<{ target?: Target; force?: boolean }>(async ({ ctx, options, args: [id], profile, parse, print }) => {
        const { undoChange } = await import('@/server/services/memory/history/undo-change');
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
    .addHelpText('after', examples(['memdesk memory restore 12']))
    .action(
      action(async ({ ctx, args: [id], profile, parse, print }) => {
        const { restoreRevision } = await import('@/server/services/memory/history/restore-revision');
        const input = await parse((await loadSchemas()).revisionInput, { profile: profile(), id: Number(id) });
        print(await restoreRevision(ctx, input), renderWrite);
      }),
    );
}

function renderHistory({ revisions, nextCursor }: HistoryPage): string {
  if (revisions.length === 0) return 'There are no older changes.';
  const more = nextCursor === undefined ? [] : [paint('dim', `For older changes, add --before ${nextCursor}.`)];
  return [...revisions.map(renderRevision), ...more].join('\n\n');
}

function renderRevision(revision: RevisionView): string {
  const { id, at, target, changes, also, undone } = revision;
  const heading = [paint('bold', `#${id}`), formatTime(at), STORES[target].fileName, printable(whoDidWhat(revision))];
  const elsewhere = also.flatMap((other) => [placeOf(other, revision.profile), ...changeLines(other.changes)]);
  return [heading.join('  ') + (undone ? paint('dim', '  undone') : ''), ...changeLines(changes), ...elsewhere].join(
    '\n',
  );
}

function whoDidWhat({ actor, cause, proposedBy, entryCount, approvals = 1 }: RevisionView): string {
  if (cause === 'baseline') return `first seen, with ${plural(entryCount, 'entry', 'entries')}`;
  if (cause === 'outside') return 'changed outside memdesk';
  const done = `${approvals > 1 ? plural(approvals, 'approval') : cause.replaceAll('_', ' ')} by ${actor.name ?? actor.kind}`;
  if (proposedBy === undefined) return done;
  return `${done}, proposed by ${proposerName(proposedBy)}`;
}

function renderWrite(write: HistoryWrite): string {
  const { target, revision, also, toSkills = [], leftOut = [] } = write;
  const notes = [
    ...toSkills.map((entry) => `Back in its skill: ${oneLine(entry, 60)}`),
    ...leftOut.map((entry) => `Left out, because a text in it was erased: ${oneLine(entry, 60)}`),
  ];
  if (revision === undefined) return [...notes, `${STORES[target].fileName} is already in that state.`].join('\n');
  return [
    ...[write, ...also].flatMap((store) => [
      ...changeLines(store.changes),
      `${placeOf(store, write.profile)}  ${meter(store.used, store.limit)}`,
    ]),
    ...notes,
    `Saved as revision #${revision}.`,
  ].join('\n');
}

function placeOf({ profile, target }: { profile: string; target: Target }, ownProfile: string): string {
  const { fileName } = STORES[target];
  if (profile === ownProfile) return fileName;
  return `${fileName} of ${profile === '' ? 'a profile that is gone' : `'${profile}'`}`;
}
