import { Option, type Command } from 'commander';
import { ENCODINGS, encodingLabel, type Encoding } from '@/server/rules/encoding-names';
import { cleanEntry } from '@/server/rules/memory/entries';
import type { Operation } from '@/server/rules/memory/payload';
import { Refusal } from '@/server/rules/memory/refusal';
import type { Target } from '@/server/rules/targets';
import { refusedResult, type ToolResult } from '@/server/rules/memory/tool-result';
import type { RepairPlan } from '@/server/services/memory/schemas';
import { changeLines, meter, plural, printable } from '../../format';
import { examples } from '../../help';
import { readText, textArgument } from '../../input';
import { confirm } from '../../prompt';
import { action, note, type Invocation } from '../../invocation';
import { targetOption } from '../../options';
import { commandPrefix } from '../../suggest';
import { noteChatsHolding } from '../sessions/open';

const loadService = () => import('@/server/services/memory/apply-operations');

export function registerMemoryEdits(memory: Command): void {
  const edit = (usage: string, description: string, shown: string[], toOperation: (args: string[]) => Operation) =>
    memory
      .command(usage)
      .description(description)
      .addOption(targetOption().default('memory'))
      .addHelpText('after', examples(shown.map((example) => `memdesk memory ${example}`)))
      .action(action<{ target: Target }>((invocation) => applyOne(invocation, toOperation(invocation.args))));

  edit(
    'add <text>',
    'add an entry; "-" reads it from standard input',
    ['add "Backups run at 02:00."', 'add --target user "喜欢喝茶。"', 'add -- "- text that starts with a dash"'],
    ([content]) => ({ action: 'add', content }),
  );
  edit(
    'patch <old> <new>',
    'change one span of an entry and keep the rest',
    ['patch "run at 02:00" "run at 03:30"'],
    ([old_text, content]) => ({
      action: 'patch',
      old_text,
      content,
    }),
  );
  edit(
    'replace <old> <new>',
    'replace the whole entry that contains <old>',
    ['replace "Backups" "Backups run nightly, to the NAS."'],
    ([old_text, content]) => ({
      action: 'replace',
      old_text,
      content,
    }),
  );
  edit('remove <old>', 'remove the entry that contains <old>', ['remove "Backups"'], ([old_text]) => ({
    action: 'remove',
    old_text,
  }));

  memory
    .command('apply')
    .description('apply a tool payload from standard input, as the owner')
    .addHelpText(
      'after',
      examples([
        `echo '{"target":"user","operations":[{"action":"add","content":"Likes tea."}]}' | memdesk memory apply`,
      ]),
    )
    .action(action(applyPayload));

  memory
    .command('repair')
    .description('convert a file to UTF-8 and split its free text into entries, after a preview')
    .addOption(targetOption().default('memory'))
    .addOption(new Option('--encoding <name>', 'overrides the guess').choices(ENCODINGS))
    .option('-y, --yes', 'write it without asking')
    .addHelpText('after', examples(['memdesk memory repair', 'memdesk memory repair --target user --encoding big5']))
    .action(action(repair));
}

async function applyOne({ ctx, options, profile, print }: Invocation<{ target: Target }>, operation: Operation) {
  const { target } = options;
  const { applyOperations } = await loadService();
  const { rethrowPlainly } = await import('@/server/rules/memory/batch');
  const content = await textArgument(operation.content);
  const payload = { target, operations: [{ ...operation, content }], batch: false };
  const result = await applyOperations(ctx, profile(), payload).catch((error: unknown) =>
    rethrowPlainly(target, error),
  );
  print(result, () => renderResult(result, operation.action === 'replace' ? cleanEntry(content) : undefined));
  const before = entryBefore(result);
  if (before && !options.json) await noteChatsHolding(ctx, profile(), before, commandPrefix(options));
}

async function applyPayload({ ctx, profile, print }: Invocation): Promise<void> {
  const { applyToolPayload } = await loadService();
  const name = profile();
  const text = await readText('-');
  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch {
    payload = undefined;
  }
  const result =
    payload === undefined
      ? refusedResult(new Refusal('invalid_args', 'Standard input is not valid JSON. Send one tool payload.'))
      : await applyToolPayload(ctx, name, payload);
  print(result, renderResult);
  if (!result.success) process.exitCode = 1;
}

function entryBefore(result: ToolResult): string | undefined {
  return result.removed_entry ?? result.replaced_entry ?? result.patched_entry_before;
}

function renderResult(result: ToolResult, replacement?: string): string {
  if (!result.success) return printable(`Refused: ${result.error ?? result.code}`);
  for (const warning of result.warnings ?? []) note(printable(warning));
  return [
    ...changeLines([{ before: entryBefore(result), after: result.patched_entry_after ?? replacement }]),
    `${result.message ?? ''} ${result.usage ?? ''}`,
  ].join('\n');
}

async function repair({
  ctx,
  options,
  profile,
  print,
}: Invocation<{ target: Target; encoding?: Encoding; yes?: boolean }>) {
  const { previewRepair, repairMemory } = await import('@/server/services/memory/repair-memory');
  const input = { profile: profile(), target: options.target, encoding: options.encoding };
  const plan = previewRepair(ctx, input);
  if (!options.yes) {
    print(plan, renderPlan);
    if (options.json || !(await confirm('Write this?'))) return note('Nothing was changed. Add --yes to write it.');
  }
  print(await repairMemory(ctx, { ...input, hash: plan.hash }), ({ entries, used, limit }) =>
    [`Wrote ${plural(entries.length, 'entry', 'entries')}. The old file is in history.`, meter(used, limit)].join('\n'),
  );
}

function renderPlan({ encoding, entries, used, limit }: RepairPlan): string {
  return [
    `${encoding ? `Read as ${encodingLabel(encoding)}, the` : 'The'} file would hold:`,
    ...changeLines(entries.map((after) => ({ after }))),
    meter(used, limit),
  ].join('\n');
}
