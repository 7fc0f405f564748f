import { formatBytes } from '@/server/rules/limits';
import { releaseLabel, shortCommit } from '@/server/rules/install/update';
import { isWarning, warningsFirst, type Notice } from '@/server/rules/install/update-notices';
import type {
  FileDiff,
  Preflight,
  RollbackPlan,
  RunView,
  UpdateStatus,
} from '@/server/services/install/update/schemas';
import { facts, formatTime, lines, oneLine, paint, paragraphs, plural, printable, table } from '../../format';

const SHOWN_ITEMS = 10;

export function renderPreflight(report: Preflight): string {
  const { install, head, target, comparison, disk, gateways } = report;
  const list = (items: string[], total = items.length) =>
    lines(items.slice(0, SHOWN_ITEMS), total > SHOWN_ITEMS && `and ${total - SHOWN_ITEMS} more`);
  const commitLine = ({ commit, subject }: { commit: string; subject: string }) =>
    `${shortCommit(commit)} ${oneLine(subject, 72)}`;
  const count = comparison?.incomingCount;
  const found = facts({
    Install: install && `${install.directory} (${install.method}, ${install.generation})`,
    Version: install && releaseLabel(install.version, head?.commit),
    Branch: head && (head.branch ?? 'none (detached)'),
    Target: target && `${target.kind} ${target.name}, at ${releaseLabel(comparison?.version, target.commit)}`,
    Incoming: comparison && (count === undefined ? 'unknown' : list(comparison.incoming.map(commitLine), count)),
    Files: comparison && count !== 0 && list(comparison.changedFiles, comparison.changedFileCount),
    'Local only': comparison && list(comparison.localCommits.map(commitLine), comparison.localCount ?? 0),
    Uncommitted: list(report.uncommitted),
    Gateways: install && (gateways.map(({ profile, pid }) => `${profile} (pid ${pid})`).join(', ') || 'none detected'),
    Disk: disk && `${formatBytes(disk.free)} free; a restore point takes ${formatBytes(disk.restorePoint)}`,
  });
  const verdict = {
    available: `An update is available${count ? `: ${plural(count, 'new commit')}` : ''}.`,
    up_to_date: 'Hermes is up to date.',
    blocked: report.blockers.map(({ message }) => `${paint('red', 'Cannot update:')} ${printable(message)}`).join('\n'),
  }[report.status];
  return paragraphs(found, renderNotices(report.notices), verdict);
}

export function renderRun(run: RunView): string {
  const problems = [run.error, run.recoveryError].map((problem) => problem && printable(problem.message));
  return paragraphs(run.diffs.map(renderDiff), renderNotices(run.notices), lines(problems, conclusion(run)));
}

export function renderHistory({ runs }: UpdateStatus): string {
  if (runs.length === 0) return 'There has been no update through memdesk yet.';
  const rows = runs.map((run) => [
    run.id,
    formatTime(run.startedAt),
    run.kind,
    run.state === 'done' ? `${run.outcome ?? ''}${run.partial ? ' (partial)' : ''}` : run.state,
    shortCommit(run.from),
    shortCommit(run.to),
    run.restorePoint ?? '',
  ]);
  return table(['ID', 'STARTED', 'KIND', 'OUTCOME', 'FROM', 'TO', 'RESTORE POINT'], rows);
}

export function renderRollbackPlan(plan: RollbackPlan): string {
  const { restorePoint, createdAt, code, packages, config, memory, databases, gateways, notices } = plan;
  const memoryLine = ({ profile, file, restore, lost, regained }: RollbackPlan['memory'][number]) =>
    `${profile}: ${file} ${restore ? `is put back (${plural(lost, 'entry goes', 'entries go')}, ${regained} back)` : 'has changed since, and is kept'}`;
  const packageLines = packages.map(({ name, from, to }) => `${name} ${from ?? 'none'} → ${to ?? 'removed'}`);
  const changes = facts({
    'Restore point': `${restorePoint}, from ${formatTime(createdAt)}`,
    Code:
      code && code.from !== code.to
        ? `${releaseLabel(code.fromVersion, code.from)} → ${releaseLabel(code.toVersion, code.to)}, ${code.branch ?? 'detached'}`
        : 'stays as it is',
    Packages: lines(packageLines) || 'the same versions',
    Config: lines(config.map(({ profile, file }) => `${profile}: ${file}`)) || 'unchanged since',
    Memory: lines(memory.map(memoryLine)) || 'unchanged since',
    Conversations: lines(databases.map(({ profile }) => `${profile}: state.db is put back`)) || 'kept',
    Gateways: gateways.join(', ') || 'none',
  });
  return paragraphs(changes, config.map(renderDiff), renderNotices(notices));
}

export function renderDiff(diff: FileDiff): string {
  const rendered = diff.lines.map(({ kind, text }) => {
    if (kind === 'added') return paint('green', `+ ${printable(text)}`);
    if (kind === 'removed') return paint('red', `- ${printable(text)}`);
    return paint('dim', kind === 'gap' ? '  …' : `  ${printable(text)}`);
  });
  return lines(paint('bold', `${diff.profile}: ${diff.file}`), rendered);
}

export function renderNotices(notices: readonly Notice[]): string {
  return warningsFirst(notices)
    .map((shown) => `${isWarning(shown) ? paint('yellow', '!') : '-'} ${printable(shown.message)}`)
    .join('\n');
}

function conclusion(run: RunView): string {
  const now = releaseLabel(run.toVersion, run.to);
  if (run.state === 'interrupted') return 'Run "memdesk update finish" to go on, or "memdesk rollback" to go back.';
  if (run.kind === 'restart' && run.outcome === 'up_to_date')
    return run.steps[0]?.reason?.message ?? `The gateways run ${now}.`;
  switch (run.outcome) {
    case 'updated':
      return `${run.partial ? paint('yellow', 'Updated in part') : paint('green', 'Updated')} from ${releaseLabel(run.fromVersion, run.from)} to ${now}. "memdesk rollback" undoes it.`;
    case 'up_to_date':
      return `Hermes is up to date: ${now}.`;
    case 'rolled_back':
      return `Rolled back to ${now || `restore point ${run.restorePoint}`}.${run.savedPoint ? ` What it overwrote is in restore point ${run.savedPoint}.` : ''}`;
    default:
      return paint('red', run.outcome === 'refused' ? 'Refused. Nothing was changed.' : `The ${run.kind} failed.`);
  }
}
