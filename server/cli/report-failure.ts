import { toProblem } from '@/server/rules/errors';
import type { SharedOptions } from './command';
import { oneLine, paint, printable } from './format';
import { Cancelled } from './prompt';
import { withScope } from './suggest';

const HINT_TITLES = { matches: 'It matches:', closest_entries: 'Closest entries:' };

/** The one place where a failure becomes output and an exit code: 2 for wrong usage, 130 if cancelled, otherwise 1. */
export function reportFailure(error: unknown, options: SharedOptions): void {
  if (error instanceof Cancelled) {
    process.exitCode = 130;
    process.stderr.write('\nCancelled.\n');
    return;
  }
  const problem = toProblem(error);
  process.exitCode = problem.code === 'invalid_input' ? 2 : 1;
  if (options.json) {
    process.stdout.write(`${JSON.stringify({ error: problem }, null, 2)}\n`);
    return;
  }
  const lines = [`${paint('red', 'Error:', process.stderr)} ${withScope(printable(problem.message), options)}`];
  for (const [key, title] of Object.entries(HINT_TITLES)) {
    const entries = problem.details[key];
    if (Array.isArray(entries)) lines.push(title, ...entries.map((entry) => `  - ${oneLine(entry, 100)}`));
  }
  process.stderr.write(`${lines.join('\n')}\n`);
}
