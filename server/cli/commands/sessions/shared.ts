import { fromProblem } from '@/server/rules/errors';
import { groupDigits } from '@/server/rules/text';
import type { Conversation, ProfileProblem } from '@/server/services/sessions/schemas';
import type { UpdateOptions } from '@/server/services/sessions/update-index';
import { wholeNumber, type Command } from '../../command';
import { formatTime, note, printable } from '../../format';

export const schemas = () => import('@/server/services/sessions/schemas');
export const loadIndexing = () => import('@/server/services/sessions/update-index');

export function withFilters(filtered: Command): Command {
  return filtered
    .option('--source <names>', 'only these sources, such as cli,telegram', commaList)
    .option('--after <date>', 'only from this date or time on', localDate)
    .option('--before <date>', 'only before this date or time', localDate)
    .option('--subagents', 'include the conversations of subagents')
    .option('-n, --limit <count>', 'how many conversations to show', wholeNumber, 20);
}

export function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())].filter(Boolean);
}

/** Warns of each profile that could not be read, or fails with the cause if there is nothing at all to show. */
export function reportProblems(problems: readonly ProfileProblem[], hasAnswer: boolean): void {
  const failure = problems.find(({ code }) => code !== 'state_db_missing');
  if (failure && !hasAnswer) throw fromProblem(failure);
  for (const { profile, message } of problems) note(`${profile}: ${printable(message)}`, 'yellow');
}

/** Says nothing about an index or an archive that is brought up to date at the first go. */
export function progressPrinter(): UpdateOptions['onProgress'] {
  let isUnderWay = false;
  return ({ profile, indexed, sessions, toCopy }) => {
    if (!isUnderWay && indexed === sessions && toCopy === 0) return;
    isUnderWay = indexed < sessions || toCopy > 0;
    const line =
      toCopy > 0 || sessions === 0
        ? `Archiving ${profile}: ${groupDigits(toCopy)} sessions to go`
        : `Indexing ${profile}: ${groupDigits(indexed)} of ${groupDigits(sessions)} sessions`;
    process.stderr.write(process.stderr.isTTY ? `\r${line}\x1b[K${isUnderWay ? '' : '\n'}` : `${line}\n`);
  };
}

export function when(time: string | null): string {
  return time === null ? 'unknown' : formatTime(time);
}

export function describeConversation({ profile, source, startedAt, sessionId }: Conversation): string {
  return printable([sessionId, profile, source, when(startedAt)].join('  '));
}

/** Times are printed by the local clock, so a bare date means local midnight. */
function localDate(value: string): string {
  return /^\d{4}-\d\d-\d\d$/.test(value) ? `${value}T00:00` : value;
}
