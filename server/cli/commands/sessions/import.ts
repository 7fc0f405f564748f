import type { Command } from 'commander';
import { MAX_IMPORT_LINE_CHARS } from '@/server/rules/sessions/agent-limits';
import { groupDigits } from '@/server/rules/text';
import type { ImportReport } from '@/server/services/sessions/recorded/schemas';
import { paint, plural } from '../../format';
import { examples } from '../../help';
import { action, note, type Invocation } from '../../invocation';
import { readLines } from '../../read-lines';
import { throttled } from '../../throttle';

export function registerSessionsImport(sessions: Command): void {
  sessions
    .command('import <file>')
    .description(`add the conversations of a JSONL export, Hermes's or ours; "-" is standard input`)
    .addHelpText('after', examples(['memdesk sessions import backup.jsonl -p archive']))
    .action(action(importFile));
}

async function importFile({ ctx, options, args: [file = ''], profile, print }: Invocation) {
  const { importSessions } = await import('@/server/services/sessions/recorded/import-sessions');
  const lines = readLines(file, MAX_IMPORT_LINE_CHARS);
  const report = await importSessions(ctx, { profile: profile(), lines, onProgress: throttled(showProgress) });
  if (!options.json) for (const warning of warnings(report)) note(paint('yellow', warning, process.stderr));
  const [first] = report.errors;
  if (!first) return print(report, describeImport);
  process.exitCode = 1;
  const message = `${plural(report.failed, 'line')} could not be imported, starting with line ${first.line}.`;
  print({ ...report, error: { code: 'invalid_import', message } }, describeImport);
}

function showProgress(lines: number): void {
  // At a terminal, whatever is printed next takes its place, and is longer.
  process.stderr.write(`Read ${groupDigits(lines)} lines${process.stderr.isTTY ? '\r' : '\n'}`);
}

function warnings({ errors, inHermes }: ImportReport): string[] {
  const skipped = [...new Set(errors.map(({ message }) => message))].map((fault) => {
    const lines = errors.filter(({ message }) => message === fault).map(({ line }) => line);
    return `Skipped ${lines.length === 1 ? 'line' : 'lines'} ${lines.join(', ')}: ${fault}`;
  });
  if (inHermes === 0) return skipped;
  const advice = 'Keep the file, and import it again once Hermes has pruned them.';
  return [
    ...skipped,
    `Not copied: ${plural(inHermes, 'conversation')} that Hermes still has in this profile. ${advice}`,
  ];
}

function describeImport({ added, extended, unchanged, messages, failed }: ImportReport): string {
  if (added + extended + unchanged + failed === 0) return 'The file is empty, so nothing was imported.';
  const skipped = failed > 0 ? ` Skipped ${plural(failed, 'bad line')}.` : '';
  return `Imported ${plural(messages, 'message')}: ${plural(added, 'new conversation')}, ${extended} extended, ${unchanged} already here.${skipped}`;
}
