import { hasPaddedSeparator } from '@/server/rules/memory/split';
import { repairCommand, STORES, type Target } from '@/server/rules/targets';
import { usageLevel } from '@/server/rules/memory/usage';
import type { StoreView } from '@/server/services/memory/schemas';
import { command, type Command } from '../../command';
import { lines, meter, note, paint, plural, printable, table } from '../../format';
import { withScope } from '../../suggest';
import { registerErase } from '../erase';
import { registerMemoryEdits } from './edit';
import { registerMemoryHistory } from './history';
import { registerOrigins } from './origins';
import { registerMemoryTransfers } from './transfer';

export function registerMemory(program: Command): void {
  const memory = command(program, 'memory', 'read and edit MEMORY.md and USER.md').examples(
    'memory list --target user',
    'memory add "Backups run at 02:00."',
    'memory patch "02:00" "03:30"',
    'memory undo',
  );

  command(memory, 'list', 'show the entries and the meter')
    .target()
    .option('--block', 'print the exact text that the model sees')
    .examples('list --target user', 'list --block')
    .run<{ target: Target; block?: boolean }>(async ({ ctx, options, profile, print }) => {
      const { target, block } = options;
      const warn = (message: string) => note(`Warning: ${withScope(message, options)}`);
      const { readMemory } = await import('@/server/services/memory/read-memory');
      const store = readMemory(ctx, { profile, target });
      print(store, () => (block ? printable(store.block) : renderStore(target, store)));
      if (store.entries.some(({ text }) => hasPaddedSeparator(text))) {
        warn(`a § line has spaces in it, so Hermes reads several entries as one. Run ${repairCommand(target)}.`);
      }
      if (store.problem) warn(store.problem.message);
    });

  registerMemoryEdits(memory);
  registerMemoryHistory(memory);
  registerErase(memory);
  registerMemoryTransfers(memory);
  registerOrigins(memory);
}

function renderStore(target: Target, { entries, used, limit, enabled }: StoreView): string {
  const rows = entries.map(({ text, chars, blockedBy }) => {
    const warning = `\n${paint('yellow', `! probably hidden from the model (${blockedBy.join(', ')})`)}`;
    return [chars, printable(text) + (blockedBy.length > 0 ? warning : '')];
  });
  const level = usageLevel(used, limit);
  return lines(
    `${paint('bold', STORES[target].fileName)}  ${meter(used, limit)}, ${plural(entries.length, 'entry', 'entries')}`,
    !enabled && 'This store is turned off, so the model does not see it.',
    level === 'high' && 'Past 80%: merge related entries to leave room for new ones.',
    level === 'over' && `Over the limit: ${plural(used - limit, 'character')} must go before anything can be added.`,
    '',
    rows.length > 0 ? table(['CHARS', 'ENTRY'], rows) : 'No entries yet. Add one with "memdesk memory add".',
  );
}
