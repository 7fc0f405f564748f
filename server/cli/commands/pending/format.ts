import type { EntryChange } from '@/server/rules/memory/changes';
import { groupDigits } from '@/server/rules/text';
import { hermesOrigin } from '@/server/rules/write-origin';
import type * as pending from '@/server/services/pending/schemas';
import {
  changeLines,
  fileDiffLines,
  formatTime,
  lines,
  meter,
  oneLine,
  paint,
  paragraphs,
  printable,
  problemLine,
  storeMeter,
  table,
} from '../../format';

const STATUS_COLOURS = {
  ready: 'green',
  stale: 'dim',
  over_budget: 'yellow',
  blocked: 'red',
  unsupported: 'dim',
  invalid: 'red',
} as const;
const OUTCOME_COLOURS = { approved: 'green', rejected: 'dim', skipped: 'yellow', failed: 'red' } as const;
const LOSSES = {
  empties_store: 'empties the store',
  overwrites_newer: 'overwrites a newer change',
};
const GIST_COLUMNS = 60;

export function renderList({ items, skills, claims, configProblem }: pending.PendingList, now: Date, memdesk: string) {
  const rows = [...items, ...skills].map((item) => [
    oneLine(item.id, 40),
    age(item.createdAt, now),
    oneLine(hermesOrigin(item.origin) ?? item.origin, 20),
    placeOf(item),
    paint(STATUS_COLOURS[item.status], item.status),
    lines(gist(item), ...cautions(item).map((caution) => paint('yellow', `! ${caution}`))),
  ]);
  const queue = rows.length > 0 && table(['ID', 'AGE', 'ORIGIN', 'TARGET', 'STATUS', 'WRITE'], rows);
  const leftovers = claims.map((claim) => renderClaim(claim, memdesk));
  return paragraphs(queue || 'Nothing is waiting for approval.', leftovers, problemLine(configProblem));
}

export function renderItem(item: pending.PendingItem, { stores }: pending.PendingList, now: Date): string {
  const { id, status, target, usedAfter, reason, warnings, closest, raw } = item;
  const origin = oneLine(hermesOrigin(item.origin) ?? item.origin, 40);
  const about = `${placeOf(item)}, ${origin}, ${age(item.createdAt, now)} old`;
  return lines(
    `${paint('bold', printable(id))}  ${paint(STATUS_COLOURS[status], status)}  ${about}`,
    item.skillWrites.flatMap((write) => [skillTitle(write), ...changeLines(item.files?.length ? [] : [write])]),
    fileDiffLines(item.files ?? []),
    changeLines(item.changes.length > 0 ? item.changes : proposedChanges(item)),
    raw !== undefined && printable(raw),
    target && usedAfter !== null && `Afterwards  ${meter(usedAfter, stores[target].limit)}`,
    [reason, ...warnings].map((warning) => problemLine(warning, 'yellow')),
    item.keepingRest && 'To change only the quoted part, approve it with --keep-rest.',
    reason?.code === 'skill_guess' && 'If that is the place, approve it with --nearest.',
    relations(item).map((relation) => paint('yellow', `It ${relation}.`)),
    closest.length > 0 && ['Closest entries:', ...closest.map((entry) => `  - ${oneLine(entry, 100)}`)],
  );
}

export function renderDecided(decided: pending.Decided, memdesk: string): string {
  const { id, outcome, decision, changes, warnings, target, used, limit } = decided;
  return lines(
    changeLines(changes),
    fileDiffLines(decided.files ?? []),
    target && used !== undefined && limit !== undefined && storeMeter(target, used, limit),
    warnings.map((warning) => problemLine(warning, 'yellow')),
    `${outcome === 'approved' ? 'Approved' : 'Rejected'} ${printable(id)}. To take it back: ${memdesk} pending undo ${decision}`,
  );
}

export function renderPreview({ going, noRoom, sizes }: pending.BulkPreview): string {
  return lines(
    `${groupDigits(going.length)} to approve${sizes.length > 0 ? '. Afterwards:' : '.'}`,
    sizes.map(({ target, usedAfter, limit }) => storeMeter(target, usedAfter, limit)),
    noRoom.length > 0 && `${groupDigits(noRoom.length)} more will not fit beside those, and will stay in the queue.`,
  );
}

export function renderUndone({ changes, returned }: pending.Undone): string {
  const [only] = returned;
  const back = returned.length === 1 && only ? `${printable(only)} is` : `${groupDigits(returned.length)} records are`;
  return lines(changeLines(changes), `${back} back in the queue.`);
}

export function renderReport({ results }: pending.BulkReport): string {
  if (results.length === 0) return 'There was nothing to decide.';
  const rows = results.map(({ id, outcome, reason }) => [
    oneLine(id, 40),
    paint(OUTCOME_COLOURS[outcome], outcome),
    printable(reason?.message ?? ''),
  ]);
  const held = results.some(({ reason }) => reason?.code === 'pending_lossy' || reason?.code === 'pending_competes');
  const totals = Object.keys(OUTCOME_COLOURS).flatMap((outcome) => {
    const count = results.filter((result) => result.outcome === outcome).length;
    return count > 0 ? `${groupDigits(count)} ${outcome}` : [];
  });
  const advice = held ? ' Approve the skipped ones by id, or include them with --force.' : '';
  return `${table([], rows)}\n\n${totals.join(', ')}.${advice}`;
}

export function renderDecisions({ decisions }: pending.DecisionPage): string {
  if (decisions.length === 0) return 'Nothing has been decided in memdesk yet.';
  const rows = decisions.map((decision) => [
    decision.id,
    formatTime(decision.at),
    oneLine(decision.recordId, 40),
    `${decision.outcome}${decision.edited ? ' (edited)' : ''}${decision.undoneAt ? ', undone' : ''}`,
    decision.edited && decision.subsystem === 'memory' ? savedGist(decision.changes) : gist(decision),
  ]);
  return table(['#', 'WHEN', 'ID', 'DECISION', 'WRITE'], rows);
}

function renderClaim(claim: pending.PendingClaim, memdesk: string): string {
  const id = printable(claim.id);
  const guess = claim.looksApplied ? 'It looks applied' : 'It does not look applied';
  return lines(
    `${paint('yellow', `The approval of ${id} was begun and not finished`)}: ${gist(claim)}`,
    `${guess}. Resolve it: ${memdesk} pending resolve ${id} ${claim.looksApplied ? 'discard' : 'requeue'}`,
  );
}

function gist({ operations, skillWrites, summary }: pending.RecordView): string {
  const edits = operations.map(
    ({ action, content, old_text }) => `${action}: ${(action === 'remove' ? old_text : content) ?? ''}`,
  );
  return oneLine([...edits, ...skillWrites.map(skillTitle)].join('; ') || summary, GIST_COLUMNS);
}

/** An edit saved something other than what its record says. */
function savedGist(changes: readonly EntryChange[]): string {
  const parts = changes.map(({ before, after }) =>
    after === undefined ? `remove: ${before}` : `${before === undefined ? 'add' : 'replace'}: ${after}`,
  );
  return oneLine(parts.join('; '), GIST_COLUMNS);
}

function skillTitle({ action, name, filePath }: pending.RecordView['skillWrites'][number]): string {
  return printable(`${action}: ${name}${filePath ? `/${filePath}` : ''}`);
}

function proposedChanges({ operations }: pending.RecordView): EntryChange[] {
  return operations.map(({ action, content, old_text, matched_entry }) => ({
    before: action === 'add' ? undefined : action === 'patch' ? old_text : (matched_entry ?? old_text),
    after: action === 'remove' ? undefined : content,
  }));
}

function cautions(item: pending.PendingItem): string[] {
  const losses = item.warnings.map(({ code, dropped, unsure = [] }) =>
    code === 'drops_rest'
      ? `${unsure.length < dropped.length ? 'drops' : 'may drop'} the rest of its entry`
      : LOSSES[code],
  );
  return [...losses, ...relations(item)];
}

function relations({ competes, duplicateOf }: pending.PendingItem): string[] {
  return [
    ...(competes ? ['competes with another proposal for one entry'] : []),
    ...(duplicateOf ? [`repeats ${duplicateOf}`] : []),
  ];
}

function placeOf({ subsystem, target }: pending.RecordView): string {
  return subsystem === 'skills' ? 'skill' : (target ?? '-');
}

function age(time: string, now: Date): string {
  const minutes = Math.max(0, Math.floor((now.getTime() - Date.parse(time)) / 60_000));
  if (minutes < 60) return `${minutes}m`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / (24 * 60))}d`;
}
