import { STORES, type Target } from '@/server/rules/targets';
import type { HistoryPage, HistoryWrite, RevisionView } from '@/server/services/memory/history/schemas';
import { command, wholeNumber, type Command } from '../../command';
import {
  changeLines,
  formatTime,
  lines,
  meter,
  oneLine,
  paint,
  paragraphs,
  plural,
  printable,
  proposerName,
} from '../../format';

const schemas = () => import('@/server/services/memory/history/schemas');

export function registerMemoryHistory(memory: Command): void {
  command(memory, 'history', 'list the changes, newest first')
    .targetWithoutDefault('only this store')
    .option('-n, --limit <count>', 'how many to show', wholeNumber, 20)
    .option('--before <id>', 'only revisions older than this one', wholeNumber)
    .examples('history --target user -n 5')
    .run<{ before?: number }>(async ({ ctx, options, profile, parse, print }) => {
      const { listHistory } = await import('@/server/services/memory/history/list-history');
      const input = await parse((await schemas()).historyInput, { ...options, profile, cursor: options.before });
      print(await listHistory(ctx, input), renderHistory);
    });

  command(memory, 'undo', 'undo the whole of one action, and keep the later ones')
    .argument('[id]', 'a revision from "history" (default: the latest change not yet undone)', wholeNumber)
    .targetWithoutDefault('the latest change of this store')
    .option('--force', 'undo even if the store then exceeds its limit')
    .examples('undo', 'undo 12')
    .run(async ({ ctx, options, profile, parse, print }, id?: number) => {
      const { undoChange } = await import('@/server/services/memory/history/undo-change');
      const input = await parse((await schemas()).undoInput, { ...options, profile, id });
      print(await undoChange(ctx, input), renderWrite);
    });

  command(memory, 'restore', 'put back the whole file as it was at a revision')
    .argument('<id>', 'a revision from "history"', wholeNumber)
    .examples('restore 12')
    .run(async ({ ctx, profile, parse, print }, id: number) => {
      const { restoreRevision } = await import('@/server/services/memory/history/restore-revision');
      const input = await parse((await schemas()).revisionInput, { profile, id });
      print(await restoreRevision(ctx, input), renderWrite);
    });
}

function renderHistory({ revisions, nextCursor }: HistoryPage): string {
  if (revisions.length === 0) return 'There are no older changes.';
  const more = nextCursor !== undefined && paint('dim', `For older changes, add --before ${nextCursor}.`);
  return paragraphs(revisions.map(renderRevision), more);
}

function renderRevision(revision: RevisionView): string {
  const { id, at, target, changes, also, undone } = revision;
  const heading = [paint('bold', `#${id}`), formatTime(at), STORES[target].fileName, printable(whoDidWhat(revision))];
  const elsewhere = also.flatMap((other) => [placeOf(other, revision.profile), ...changeLines(other.changes)]);
  return lines(heading.join('  ') + (undone ? paint('dim', '  undone') : ''), changeLines(changes), elsewhere);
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
  if (revision === undefined) return lines(notes, `${STORES[target].fileName} is already in that state.`);
  return lines(
    [write, ...also].flatMap((store) => [
      ...changeLines(store.changes),
      `${placeOf(store, write.profile)}  ${meter(store.used, store.limit)}`,
    ]),
    notes,
    `Saved as revision #${revision}.`,
  );
}

function placeOf({ profile, target }: { profile: string; target: Target }, ownProfile: string): string {
  const { fileName } = STORES[target];
  if (profile === ownProfile) return fileName;
  return `${fileName} of ${profile === '' ? 'a profile that is gone' : `'${profile}'`}`;
}
