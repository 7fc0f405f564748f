import { STORES } from '@/server/rules/targets';
import type { Checkup, Findings, FindingView } from '@/server/services/checkup/schemas';
import { changeLines, judgeLine, lines, paint, plural, printable, problemLine } from '../../format';

export function renderCheckup(checkup: Checkup, memdesk: string, showKept = false): string {
  const { findings, unsure, kept, problems } = checkup;
  const counts = [
    plural(findings.length, 'finding'),
    unsure.length > 0 && `${unsure.length} worth a look`,
    kept.length > 0 && `${kept.length} kept`,
  ];
  return lines(
    problems.map((problem) => problemLine(problem)),
    showKept ? kept.map(renderFinding) : renderFindings(checkup),
    `${counts.filter(Boolean).join(', ')}.`,
    findings.length + unsure.length > 0 &&
      `Settle one with "${memdesk} checkup fix ID" or "${memdesk} checkup keep ID".`,
    judgeLine(checkup),
  );
}

export function renderFindings({ findings, unsure }: Findings) {
  const guesses = unsure.length > 0 && paint('bold', 'Worth a look. These are guesses:\n');
  return [...findings.map(renderFinding), guesses, ...unsure.map(renderFinding)];
}

export function renderFix({ action, target, before, after }: FindingView['fixes'][number]): string[] {
  if (action === 'move') return [`Move to ${STORES[target === 'user' ? 'memory' : 'user'].fileName}.`];
  return changeLines([{ before, after }]);
}

function renderFinding({ id, kind, reason, entries, fixes, newerBy }: FindingView): string {
  const newer = newerBy && (newerBy === 'history' ? ', newer' : ', probably newer');
  return lines(
    `${paint('bold', id)}  ${kind}: ${reason}`,
    entries.map(
      ({ target, text }, at) =>
        `  ${paint('dim', STORES[target].fileName + ((at === 1 && newer) || ''))}  ${printable(text)}`,
    ),
    fixes.flatMap((fix, at) => {
      const title = `  Fix${fixes.length > 1 ? ` ${at + 1}` : ''}, freeing ${plural(Math.max(0, fix.frees), 'character')}:`;
      const change = fix.action === 'remove' && entries.length === 1 ? ['Remove it.'] : renderFix(fix);
      return [paint('dim', title), ...change.map((line) => `  ${line}`)];
    }),
    '',
  );
}
