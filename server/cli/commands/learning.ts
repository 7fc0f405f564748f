import { STORES } from '@/server/rules/targets';
import { groupDigits } from '@/server/rules/text';
import type { Learning } from '@/server/services/home/schemas';
import { command, wholeNumber, type Command } from '../command';
import { changeLines, formatTime, lines, meter, paint, printable } from '../format';

export function registerLearning(program: Command): void {
  command(program, 'learning', 'show how full each store has been, and what the agent has changed lately')
    .option('--days <count>', 'how far back to look', wholeNumber, 7)
    .option('--since <time>', 'list the changes since this ISO date or time instead')
    .examples('learning', 'learning --days 1')
    .run<{ days: number; since?: string }>(async ({ ctx, options: { days, since }, profile, parse, print }) => {
      const { readLearning } = await import('@/server/services/home/read-learning');
      const { learningInput } = await import('@/server/services/home/schemas');
      print(await readLearning(ctx, await parse(learningInput, { profile, days, since })), render);
    });
}

function render({ stores, since, added, rewritten, removed, truncated, skills, waiting }: Learning): string {
  const uses = stores.flatMap(({ target, limit, points }) => {
    const [first, last] = [points[0], points.at(-1)];
    if (!first || !last) return [];
    const earlier = first === last ? '' : `, from ${groupDigits(first.used)} on ${formatTime(first.at)}`;
    return `${STORES[target].fileName.padEnd(9)}  ${meter(last.used, limit)}${earlier}`;
  });
  const lists = Object.entries({ Added: added, Rewritten: rewritten, Removed: removed }).flatMap(([title, changes]) => [
    paint('bold', `${title}: ${changes.length}`),
    ...changeLines(changes),
  ]);
  return lines(
    uses,
    `\nBy agents and other programs since ${formatTime(since)}${truncated ? ' (only the latest writes)' : ''}`,
    lists,
    `${paint('bold', `Skills changed: ${skills.length}`)} ${printable(skills.join(', '))}`.trimEnd(),
    paint('bold', `Waiting: ${waiting}`),
  );
}
