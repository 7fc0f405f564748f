import { ERASE_PLACES } from '@/server/rules/erase';
import { STORES } from '@/server/rules/targets';
import type { EraseReport } from '@/server/services/erase/schemas';
import { command, type Command } from '../command';
import { lines, note, oneLine, plural, printable, table } from '../format';
import { textArgument } from '../input';
import { withProgress } from '../progress';
import { confirm, mayAsk, requireConsent } from '../prompt';

export function registerErase(memory: Command): void {
  command(
    memory,
    'erase <text>',
    'erase a secret from all that memdesk stores, for good; "-" reads it from standard input',
  )
    .option('--dry-run', 'only show what would change')
    .option('--from-memory', 'also take it out of MEMORY.md and USER.md')
    .yes('do not ask; it asks only at a terminal, and never with --json')
    .examples('erase "sk-example-1234" --dry-run', 'erase - --from-memory < secret.txt')
    .run(async ({ ctx, options, parse, print }, text: string) => {
      const { eraseText } = await import('@/server/services/erase/erase-text');
      const { eraseInput } = await import('@/server/services/erase/schemas');
      const input = await parse(eraseInput, { ...options, text: await textArgument(text) });
      const erase = (dryRun: boolean) => eraseText(withProgress(ctx), { ...input, dryRun });
      if (!input.dryRun && mayAsk(options)) {
        let preview = await erase(true);
        const [secret] = preview.suggestions;
        if (secret && (await confirm(`Erase only "${oneLine(secret, 60)}", which also catches older wordings?`))) {
          input.text = secret;
          preview = await erase(true);
        }
        note(renderErasure(preview, true));
        if (preview.entries.length > 0) input.fromMemory ||= await confirm('Take it out of memory too?');
        await requireConsent(options, 'Erase for good?');
      }
      print(await erase(input.dryRun), (report) => renderErasure(report, input.dryRun));
    });
}

function renderErasure({ erased, changes, left, entries, holders, suggestions }: EraseReport, dryRun: boolean): string {
  const said = [`${dryRun ? 'Would erase' : 'Erased'} it from ${plural(erased, 'record')} in memdesk.`];
  for (const { place, count, examples: shown } of changes) {
    said.push(`  ${ERASE_PLACES[place]}: ${count}`);
    if (dryRun) said.push(...shown.map(({ location, text }) => `    ${[location, text].filter(Boolean).join(': ')}`));
  }
  if (left.length > 0)
    said.push('It stays where it is part of an id, a name or a setting:', ...left.map((at) => `  ${at}`));
  for (const { profile, target, after, done, problem } of entries) {
    const file = `${STORES[target].fileName} of ${profile}`;
    const outcome = after === undefined ? 'nothing' : `"${oneLine(after, 200)}"`;
    if (problem) said.push(`! It could not be taken out of ${file}. ${problem.message}`);
    else said.push(`Of an entry in ${file}, ${done ? 'this leaves' : '--from-memory would leave'} ${outcome}.`);
  }
  if (suggestions[0])
    said.push(`To catch older wordings too, erase only the secret: "${oneLine(suggestions[0], 60)}".`);
  const summary = printable(lines(said));
  if (holders.length === 0) return `${summary}\nIt was not found in Hermes's memory, pending writes or conversations.`;
  const rows = holders.map(({ profile, kind, location }) => [profile, kind, printable(location)]);
  return `${summary}\nHermes still holds it here:\n${table(['PROFILE', 'KIND', 'WHERE'], rows)}`;
}
