import { ENCODINGS, encodingLabel, type Encoding } from '@/server/rules/encoding-names';
import { cleanEntry } from '@/server/rules/memory/entries';
import type { Operation } from '@/server/rules/memory/payload';
import { Refusal } from '@/server/rules/memory/refusal';
import type { Target } from '@/server/rules/targets';
import { parseJson } from '@/server/rules/text';
import type { RepairPlan, ToolResult } from '@/server/services/memory/schemas';
import { refusedResult } from '@/server/services/memory/tool-result';
import { command, type Command, type Invocation } from '../../command';
import { changeLines, lines, meter, note, plural, printable } from '../../format';
import { readText, textArgument } from '../../input';
import { confirm } from '../../prompt';
import { noteChatsHolding } from '../sessions/open';

type Edit = Invocation<{ target: Target }>;

const loadService = () => import('@/server/services/memory/apply-operations');

export function registerMemoryEdits(memory: Command): void {
  const edit = (usage: string, description: string) => command(memory, usage, description).target();

  edit('add <text>', 'add an entry; "-" reads it from standard input')
    .examples(
      'add "Backups run at 02:00."',
      'add --target user "喜欢喝茶。"',
      'add -- "- text that starts with a dash"',
    )
    .run((invocation: Edit, content: string) => applyOne(invocation, { action: 'add', content }));

  edit('patch <old> <new>', 'change one span of an entry and keep the rest')
    .examples('patch "run at 02:00" "run at 03:30"')
    .run(rewrite('patch'));

  edit('replace <old> <new>', 'replace the whole entry that contains <old>')
    .examples('replace "Backups" "Backups run nightly, to the NAS."')
    .run(rewrite('replace'));

  edit('remove <old>', 'remove the entry that contains <old>')
    .examples('remove "Backups"')
    .run((invocation: Edit, old_text: string) => applyOne(invocation, { action: 'remove', old_text }));

  command(memory, 'apply', 'apply a tool payload from standard input, as the owner')
    .examples(`echo '{"target":"user","operations":[{"action":"add","content":"Likes tea."}]}' | memdesk memory apply`)
    .run(applyPayload);

  edit('repair', 'convert a file to UTF-8 and split its free text into entries, after a preview')
    .choice('--encoding <name>', 'overrides the guess', ENCODINGS)
    .yes('write it without asking')
    .examples('repair', 'repair --target user --encoding big5')
    .run(repair);
}

function rewrite(action: 'patch' | 'replace') {
  return (invocation: Edit, old_text: string, content: string) => applyOne(invocation, { action, old_text, content });
}

async function applyOne({ ctx, options, profile, memdesk, print }: Edit, operation: Operation) {
  const { target } = options;
  const { applyOperations } = await loadService();
  const { rethrowPlainly } = await import('@/server/rules/memory/batch');
  const content = await textArgument(operation.content);
  const payload = { target, operations: [{ ...operation, content }], batch: false };
  const result = await applyOperations(ctx, profile, payload).catch((error: unknown) => rethrowPlainly(target, error));
  print(result, () => renderResult(result, operation.action === 'replace' ? cleanEntry(content) : undefined));
  const before = entryBefore(result);
  if (before && !options.json) await noteChatsHolding(ctx, profile, before, memdesk);
}

async function applyPayload({ ctx, profile, print }: Invocation): Promise<void> {
  const { applyToolPayload } = await loadService();
  const payload = parseJson(await readText('-'));
  const result =
    payload === undefined
      ? refusedResult(new Refusal('invalid_args', 'Standard input is not valid JSON. Send one tool payload.'))
      : await applyToolPayload(ctx, profile, payload);
  print(result, () => renderResult(result));
  if (!result.success) process.exitCode = 1;
}

function entryBefore(result: ToolResult): string | undefined {
  return result.removed_entry ?? result.replaced_entry ?? result.patched_entry_before;
}

function renderResult(result: ToolResult, replacement?: string): string {
  if (!result.success) return printable(`Refused: ${result.error ?? result.code}`);
  for (const warning of result.warnings ?? []) note(printable(warning));
  return lines(
    changeLines([{ before: entryBefore(result), after: result.patched_entry_after ?? replacement }]),
    `${result.message ?? ''} ${result.usage ?? ''}`,
  );
}

async function repair({ ctx, options, profile, print }: Invocation<{ target: Target; encoding?: Encoding }>) {
  const { previewRepair, repairMemory } = await import('@/server/services/memory/repair-memory');
  const input = { profile, target: options.target, encoding: options.encoding };
  const plan = previewRepair(ctx, input);
  if (!options.yes) {
    print(plan, renderPlan);
    if (options.json || !(await confirm('Write this?'))) return note('Nothing was changed. Add --yes to write it.');
  }
  print(await repairMemory(ctx, { ...input, hash: plan.hash }), ({ entries, used, limit }) =>
    lines(`Wrote ${plural(entries.length, 'entry', 'entries')}. The old file is in history.`, meter(used, limit)),
  );
}

function renderPlan({ encoding, entries, used, limit }: RepairPlan): string {
  return lines(
    `${encoding ? `Read as ${encodingLabel(encoding)}, the` : 'The'} file would hold:`,
    changeLines(entries.map((after) => ({ after }))),
    meter(used, limit),
  );
}
