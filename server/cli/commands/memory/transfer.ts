import path from 'node:path';
import { Option, type Command } from 'commander';
import { encodingName, ENCODINGS, type Encoding } from '@/server/rules/encoding-names';
import { joinEntries } from '@/server/rules/memory/entries';
import { AppError } from '@/server/rules/errors';
import { STORES, targetOfFile, TARGETS, type Target } from '@/server/rules/targets';
import type { ImportReport } from '@/server/services/memory/transfer/schemas';
import { changeLines, meter, plural } from '../../format';
import { examples } from '../../help';
import { readAll } from '../../input';
import { action, type Invocation } from '../../invocation';
import { targetOption } from '../../options';

interface TransferOptions {
  target: Target;
  toProfile?: string;
  toTarget?: Target;
}

const loadSchemas = () => import('@/server/services/memory/transfer/schemas');

export function registerMemoryTransfers(memory: Command): void {
  for (const verb of ['copy', 'move']) {
    memory
      .command(`${verb} <old...>`)
      .description(`${verb} the entries that contain each <old> to another store or profile`)
      .addOption(targetOption('the store they are in').default('memory'))
      .option('--to-profile <name>', 'default: the same profile')
      .addOption(new Option('--to-target <target>', 'default: the same store').choices(TARGETS))
      .addHelpText('after', examples([`memdesk memory ${verb} "Recipes" --to-profile work`]))
      .action(action<TransferOptions>((invocation) => transfer(invocation, verb === 'move')));
  }

  memory
    .command('export [file]')
    .description('write both stores as JSON, to a file or standard output')
    .addOption(targetOption('only this store'))
    .addOption(
      new Option('--format <format>', "markdown is one store in Hermes's own form")
        .choices(['json', 'markdown'])
        .default('json'),
    )
    .addHelpText(
      'after',
      examples(['memdesk memory export backup.json', 'memdesk memory export --format markdown --target user']),
    )
    .action(action(exportStores));

  memory
    .command('import <file>')
    .description('add the entries of an export or a memory file; "-" is standard input')
    .addOption(targetOption('where plain text goes, or which store of an export to take'))
    .option('--replace', 'make the store equal to the file, removing other entries')
    .addOption(new Option('--encoding <name>', 'overrides the guess').choices(ENCODINGS))
    .option('--dry-run', 'preview, and change nothing')
    .addHelpText('after', examples(['memdesk memory import backup.json --dry-run']))
    .action(action(importStores));
}

async function transfer({ ctx, options, args, profile, parse, print }: Invocation<TransferOptions>, move: boolean) {
  const { transferEntries } = await import('@/server/services/memory/transfer/transfer-entries');
  const { target, toTarget = target, toProfile = profile() } = options;
  if (options.toProfile === undefined && options.toTarget === undefined) {
    throw new AppError('invalid_input', 'Say where to, with --to-profile NAME or --to-target memory|user.');
  }
  const input = await parse((await loadSchemas()).transferInput, {
    profile: profile(),
    target,
    entries: args,
    toProfile,
    toTarget,
    move,
  });
  print(await transferEntries(ctx, input), ({ entries, added }) => {
    const count = plural(move ? entries.length : added, 'entry', 'entries');
    const present = added < entries.length ? ` It already had ${entries.length - added}.` : '';
    return `${move ? 'Moved' : 'Copied'} ${count} to ${STORES[toTarget].fileName} of '${toProfile}'.${present}`;
  });
}

async function exportStores({
  ctx,
  options,
  args: [file = '-'],
  profile,
  print,
}: Invocation<{ target?: Target; format: string }>) {
  const { exportMemory } = await import('@/server/services/memory/transfer/export-memory');
  const markdownOf = options.format === 'markdown' ? (options.target ?? 'memory') : undefined;
  const data = exportMemory(ctx, { profile: profile(), target: markdownOf ?? options.target });
  const text = markdownOf ? joinEntries(data.stores[markdownOf] ?? []) : JSON.stringify(data, null, 2);
  if (file === '-') return print(data, () => text);
  const { writeExportFile } = await import('../../write-export-file');
  writeExportFile(file, `${text}\n`);
  print({ path: path.resolve(file) }, (written) => `Exported to ${written.path}`);
}

async function importStores({
  ctx,
  options,
  args: [file = ''],
  profile,
  parse,
  print,
}: Invocation<{ target?: Target; encoding?: Encoding; replace?: boolean; dryRun?: boolean }>) {
  const { importMemory } = await import('@/server/services/memory/transfer/import-memory');
  const input = await parse((await loadSchemas()).importInput, {
    profile: profile(),
    content: (await readAll(file)).toString('base64'),
    base64: true,
    encoding: options.encoding,
    target: options.target ?? targetOfFile(path.basename(file)),
    mode: options.replace ? 'replace' : 'merge',
    dryRun: options.dryRun,
  });
  print(await importMemory(ctx, input), renderImport);
}

function renderImport({ applied, encoding = 'utf-8', stores }: ImportReport): string {
  const [add, remove] = applied ? ['added', 'removed'] : ['to add', 'to remove'];
  const lines = stores.flatMap(({ target, added, removed, alreadyPresent, usedAfter, limit, problem }) => [
    `${STORES[target].fileName}  ${meter(usedAfter, limit)}`,
    ...changeLines([...removed.map((before) => ({ before })), ...added.map((after) => ({ after }))]),
    `${added.length} ${add}, ${removed.length} ${remove}, ${alreadyPresent} already there.`,
    ...(problem ? [`Would be refused: ${problem.message}`] : []),
  ]);
  const outcome = stores.some(({ revision }) => revision !== undefined) ? 'Imported.' : 'Nothing was changed.';
  const remedy = `${applied ? 'undo this and ' : ''}try another --encoding`;
  if (encoding !== 'utf-8') lines.push(`Read as ${encodingName(encoding)}. If the text looks garbled, ${remedy}.`);
  return [...lines, applied ? outcome : `This is a preview. ${outcome}`].join('\n');
}
