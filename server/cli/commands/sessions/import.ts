import { MAX_IMPORT_LINE_CHARS } from '@/server/rules/sessions/agent-limits';
import { groupDigits } from '@/server/rules/text';
import type { ImportReport } from '@/server/services/sessions/recorded/schemas';
import { command, type Command, type Invocation } from '../../command';
import { note, plural, printable } from '../../format';
import { passingNote, throttled } from '../../progress';
import { readLines } from '../../read-lines';

export function registerSessionsImport(sessions: Command): void {
  command(
    sessions,
    'import <file...>',
    `add the conversations of a JSONL export, or of an older home's sessions folder; "-" is standard input`,
  )
    .examples('import backup.jsonl -p work', 'import ~/.hermes/sessions')
    .run(importFile);
}

async function importFile(invocation: Invocation, paths: string[]) {
  const { options, print } = invocation;
  const report = await importAny(invocation, paths);
  if (!options.json) for (const warning of importWarnings(report)) note(warning, 'yellow');
  const [first] = report.errors;
  if (!first) return print(report, describeImport);
  process.exitCode = 1;
  const message = `${plural(report.failed, first.file ? 'file' : 'line')} could not be imported, starting with ${first.file ?? `line ${first.line}`}.`;
  print({ ...report, error: { code: 'invalid_import', message } }, describeImport);
}

async function importAny({ ctx, profile }: Invocation, paths: string[]): Promise<ImportReport> {
  const [first = ''] = paths;
  const input = { profile, onProgress: throttled((read: number) => passingNote(`Read ${groupDigits(read)} lines`)) };
  const { findSessionFiles, importSessionFiles } = await import('@/server/services/sessions/recorded/import-files');
  const files = findSessionFiles(paths) ?? ((await isOneSession(first)) ? [first] : undefined);
  if (files) return importSessionFiles(ctx, { ...input, files });
  const { importSessions } = await import('@/server/services/sessions/recorded/import-sessions');
  return importSessions(ctx, { ...input, lines: readLines(first, MAX_IMPORT_LINE_CHARS) });
}

/** A session's own file is indented, where JSONL has a whole session on its first line. */
async function isOneSession(file: string): Promise<boolean> {
  if (!file.endsWith('.json')) return false;
  for await (const line of readLines(file, MAX_IMPORT_LINE_CHARS)) return line.trim() === '{';
  return false;
}

export function importWarnings({ errors, inHermes }: ImportReport): string[] {
  const skipped = [...new Set(errors.map(({ message }) => message))].map((fault) => {
    const lines = errors.filter(({ message }) => message === fault).map(({ line, file }) => file ?? line);
    const unit = errors[0]?.file ? 'file' : 'line';
    return `Skipped ${unit}${lines.length === 1 ? '' : 's'} ${printable(lines.join(', '))}: ${fault}`;
  });
  const advice = 'To keep them when Hermes prunes them, run "memdesk sessions archive on".';
  const notCopied = `Not copied: ${plural(inHermes, 'conversation')} that Hermes still has in this profile. ${advice}`;
  return inHermes === 0 ? skipped : [...skipped, notCopied];
}

export function describeImport({ added, extended, unchanged, messages, failed, errors }: ImportReport): string {
  if (added + extended + unchanged + failed === 0) return 'It is empty, so nothing was imported.';
  const skipped = failed > 0 ? ` Skipped ${plural(failed, errors[0]?.file ? 'bad file' : 'bad line')}.` : '';
  return `Imported ${plural(messages, 'message')}: ${plural(added, 'new conversation')}, ${extended} extended, ${unchanged} already here.${skipped}`;
}
