import path from 'node:path';
import { encodingName, ENCODINGS } from '@/server/rules/encoding-names';
import { joinEntries } from '@/server/rules/memory/entries';
import { STORES, targetOfFile, TARGETS, type Target } from '@/server/rules/targets';
import type { ImportReport } from '@/server/services/memory/transfer/schemas';
import { command, wrongUsage, type Command, type Invocation } from '../../command';
import { changeLines, lines, plural, storeMeter } from '../../format';
import { readAll } from '../../input';

interface TransferOptions {
  target: Target;
  toProfile?: string;
  toTarget?: Target;
}

const schemas = () => import('@/server/services/memory/transfer/schemas');

export function registerMemoryTransfers(memory: Command): void {
  for (const verb of ['copy', 'move']) {
    command(memory, `${verb} <old...>`, `${verb} the entries that contain each <old> to another store or profile`)
      .target('the store they are in')
      .option('--to-profile <name>', 'default: the same profile')
      .choice('--to-target <target>', 'default: the same store', TARGETS)
      .examples(`${verb} "Recipes" --to-profile work`)
      .run<TransferOptions>((invocation, entries: string[]) => transfer(invocation, entries, verb === 'move'));
  }

  command(memory, 'export [file]', 'write both stores as JSON, to a file or standard output')
    .targetWithoutDefault('only this store')
    .choice('--format <format>', "markdown is one store in Hermes's own form", ['json', 'markdown'], 'json')
    .examples('export backup.json', 'export --format markdown --target user')
    .run<{ target?: Target; format: string }>(async ({ ctx, options, profile, print }, file: string = '-') => {
      const { exportMemory } = await import('@/server/services/memory/transfer/export-memory');
      const markdownOf = options.format === 'markdown' ? (options.target ?? 'memory') : undefined;
      const data = exportMemory(ctx, { profile, target: markdownOf ?? options.target });
      const text = markdownOf ? joinEntries(data.stores[markdownOf] ?? []) : JSON.stringify(data, null, 2);
      if (file === '-') return print(data, () => text);
      const { writeExportFile } = await import('../../write-export-file');
      writeExportFile(file, `${text}\n`);
      print({ path: path.resolve(file) }, (written) => `Exported to ${written.path}`);
    });

  command(memory, 'import <file>', 'add the entries of an export or a memory file; "-" is standard input')
    .targetWithoutDefault('where plain text goes, or which store of an export to take')
    .option('--replace', 'make the store equal to the file, removing other entries')
    .choice('--encoding <name>', 'overrides the guess', ENCODINGS)
    .option('--dry-run', 'preview, and change nothing')
    .examples('import backup.json --dry-run')
    .run<{ target?: Target; replace?: boolean }>(async ({ ctx, options, profile, parse, print }, file: string) => {
      const { importMemory } = await import('@/server/services/memory/transfer/import-memory');
      const input = await parse((await schemas()).importInput, {
        ...options,
        profile,
        content: (await readAll(file)).toString('base64'),
        base64: true,
        target: options.target ?? targetOfFile(path.basename(file)),
        mode: options.replace ? 'replace' : 'merge',
      });
      print(await importMemory(ctx, input), renderImport);
    });
}

async function transfer(invocation: Invocation<TransferOptions>, entries: string[], move: boolean) {
  const { ctx, options, profile, parse, print } = invocation;
  const { transferEntries } = await import('@/server/services/memory/transfer/transfer-entries');
  const { target, toTarget = target, toProfile = profile } = options;
  if (options.toProfile === undefined && options.toTarget === undefined)
    throw wrongUsage('Say where to, with --to-profile NAME or --to-target memory|user.');
  const input = await parse((await schemas()).transferInput, { profile, target, entries, toProfile, toTarget, move });
  print(await transferEntries(ctx, input), ({ entries: { length: found }, added }) => {
    const count = plural(move ? found : added, 'entry', 'entries');
    const present = added < found ? ` It already had ${found - added}.` : '';
    return `${move ? 'Moved' : 'Copied'} ${count} to ${STORES[toTarget].fileName} of '${toProfile}'.${present}`;
  });
}

function renderImport({ applied, encoding = 'utf-8', stores }: ImportReport): string {
  const [add, remove] = applied ? ['added', 'removed'] : ['to add', 'to remove'];
  const perStore = stores.flatMap(({ target, added, removed, alreadyPresent, usedAfter, limit, problem }) => [
    storeMeter(target, usedAfter, limit),
    ...changeLines([...removed.map((before) => ({ before })), ...added.map((after) => ({ after }))]),
    `${added.length} ${add}, ${removed.length} ${remove}, ${alreadyPresent} already there.`,
    problem && `Would be refused: ${problem.message}`,
  ]);
  const outcome = stores.some(({ revision }) => revision !== undefined) ? 'Imported.' : 'Nothing was changed.';
  const remedy = `${applied ? 'undo this and ' : ''}try another --encoding`;
  const caution = encoding !== 'utf-8' && `Read as ${encodingName(encoding)}. If the text looks garbled, ${remedy}.`;
  return lines(perStore, caution, applied ? outcome : `This is a preview. ${outcome}`);
}
