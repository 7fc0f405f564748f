import { shellWord } from '@/server/rules/agents/client-setup';
import type { CheckStatus } from '@/server/rules/doctor/verdicts';
import { STORES } from '@/server/rules/targets';
import type { Check, Diagnosis, Evidence, Fix, FixResult, Health } from '@/server/services/doctor/schemas';
import { formatTime, judgeLine, lines, oneLine, paint, printable, table, type Style } from '../../format';

const COLUMNS = 110;
const COLOURS: Record<CheckStatus, Style> = {
  ok: 'green',
  found: 'cyan',
  none: 'dim',
  warning: 'yellow',
  problem: 'red',
  unknown: 'yellow',
  skipped: 'dim',
};

export function renderDiagnosis(diagnosis: Diagnosis, memdesk: string): string {
  const { checks, verdict, message, evidence, nearMisses, closest, model, fix } = diagnosis;
  const section = (title: string, items: Evidence[]) => (items.length > 0 ? [title, ...items.map(renderEvidence)] : []);
  const advice = model?.recurs ? ` It has done so ${model.emptyClaims} times lately: use a stronger model.` : '';
  return lines(
    table([], checks.map(checkRow)),
    '',
    `${paint('bold', verdict)}: ${message}`,
    checks.some(({ status }) => status === 'unknown') &&
      'Not every check could run, so this may not be the whole story.',
    evidence.map(renderEvidence),
    section('Memory says otherwise:', verdict === 'contradicted' ? [] : nearMisses),
    section('Closest entries:', closest),
    model && `The model was ${printable(model.name)}.${advice}`,
    fix && `Fix: ${describeFix(fix, memdesk)}`,
    fix?.action === 'add' &&
      nearMisses.length > 0 &&
      'To correct the entry that says otherwise, give all of it as --replaces, and its new text as --content.',
    judgeLine(diagnosis),
  );
}

export function renderFixed({ diagnosis: { verdict, message, evidence, fix } }: FixResult, memdesk: string): string {
  return lines(
    `Done. The verdict is now ${paint('bold', verdict)}: ${message}`,
    evidence.map(renderEvidence),
    fix && `Next: ${describeFix(fix, memdesk)}`,
  );
}

export function renderHealth({ checks, verdict, profile }: Health, memdesk: string): string {
  const rows = checks.map((check) => {
    const [status, id, message] = checkRow(check);
    const details = check.evidence.map(
      ({ kind, text }) => oneLine(text, COLUMNS) + (kind === 'likely_chat' ? ' (likely open)' : ''),
    );
    if (check.fix) details.push(adviseOn(check.fix, memdesk));
    return [status, id, lines(message, ...details.map((line) => paint('dim', line)))];
  });
  return `${table([], rows)}\n\nProfile ${profile} ${verdict === 'healthy' ? 'is healthy' : 'needs attention'}.`;
}

export function renderEvidence(evidence: Evidence): string {
  const { kind, profile, text, label, target, at, id, path, message, clause, missing = [] } = evidence;
  const lacks = missing.length > 0 && `lacks: ${missing.join(', ')}`;
  const file = kind === 'entry' && target ? `${profile}/${STORES[target].fileName}` : undefined;
  const wentBy = clause && clause !== text ? `\n    ${paint('dim', 'going by:')} ${oneLine(clause, COLUMNS * 2)}` : '';
  const place = message && [message.sessionId, message.messageId].filter(Boolean).join(' #');
  const where = [kind, file, label, id, path, place, at && formatTime(at), lacks].filter(Boolean).join('  ');
  return `  ${paint('dim', printable(where))}\n    ${oneLine(text, COLUMNS * 3)}${wentBy}`;
}

function checkRow({ status, id, message }: Check): [string, string, string] {
  return [paint(COLOURS[status], status), id, printable(message)];
}

function describeFix(fix: Fix, memdesk: string): string {
  switch (fix.action) {
    case 'add':
    case 'copy':
    case 'restore':
      return `--fix adds this to ${STORES[fix.target].fileName} (--content changes it):\n    ${printable(fix.text)}`;
    case 'enable':
      return '--fix turns it on, for chats that begin afterwards.';
    case 'put_back':
      return '--fix puts it back in the queue.';
    case 'reword':
      return '--fix --content "…" replaces it with your wording.';
    default:
      return adviseOn(fix, memdesk);
  }
}

function adviseOn(fix: Fix, memdesk: string): string {
  switch (fix.action) {
    case 'new_chat':
      return fix.agentSession
        ? `Run "${memdesk} sessions new ${printable(fix.agentSession)}".`
        : 'Send /new or /compress in that chat.';
    case 'review':
      return `Review with "${memdesk} pending ${fix.id ? `show ${printable(fix.id)}` : 'list'}".`;
    case 'open_skill':
    case 'edit_config':
      return `Open ${printable(fix.path)}.`;
    case 'open_provider':
      return `See it with "${memdesk} providers recall QUERY".`;
    case 'make_room':
      return `See "${memdesk} room --target ${fix.target}".`;
    case 'repair':
      return `See "${memdesk} memory repair --target ${fix.target}".`;
    case 'separate':
      return `Give one its own profile ("${memdesk} profile create"), and share facts through a provider.`;
    case 'enable':
      return fix.values.toolsetOnFor
        ? `Turn it on with "${memdesk} settings enable-tool ${printable(fix.values.toolsetOnFor.join(' '))}".`
        : `Turn it on with "${memdesk} settings".`;
    case 'repair_config':
      return `Put it back with "${memdesk} settings repair ${printable(shellWord(fix.key))}".`;
    default:
      return `Reword it with "${memdesk} memory replace".`;
  }
}
