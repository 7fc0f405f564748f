import type { Command } from 'commander';
import { hasPaddedSeparator } from '@/server/rules/memory/split';
import { repairCommand, STORES, type Target } from '@/server/rules/targets';
import { usageLevel } from '@/server/rules/memory/usage';
import type { StoreView } from '@/server/services/memory/schemas';
import { meter, paint, plural, printable, table } from '../../format';
import { examples } from '../../help';
import { action, note } from '../../invocation';
import { targetOption } from '../../options';
import { withScope } from '../../suggest';

export function registerMemoryList(memory: Command): void {
  memory
    .command('list')
    .description('show the entries and the meter')
    .addOption(targetOption().default('memory'))
    .option('--block', 'print the exact text that the model sees')
    .addHelpText('after', examples(['memdesk memory list --target user', 'memdesk memory list --block']))
    .action(
      action<{ target: Target; block?: boolean }>(async ({ ctx, options, profile, print }) => {
        const { target, block } = options;
        const warn = (message: string) => note(`Warning: ${withScope(message, options)}`);
        const { readMemory } = await import('@/server/services/memory/read-memory');
        const store = readMemory(ctx, { profile: profile(), target });
        print(store, () => (block ? printable(store.block) : renderStore(target, store)));
        if (store.entries.some(({ text }) => hasPaddedSeparator(text))) {
          warn(`a § line has spaces in it, so Hermes reads several entries as one. Run ${repairCommand(target)}.`);
        }
        if (store.problem) warn(store.problem.message);
      }),
    );
}

function renderStore(target: Target, { entries, used, limit, enabled }: StoreView): string {
  const rows = entries.map(({ text, chars, blockedBy }) => {
    const warning = `\n${paint('yellow', `! probably hidden from the model (${blockedBy.join(', ')})`)}`;
    return [chars, printable(text) + (blockedBy.length > 0 ? warning : '')];
  });
  const advice = {
    ok: [],
    high: ['Past 80%: merge related entries to leave room for new ones.'],
    over: [`Over the limit: ${plural(used - limit, 'character')} must go before anything can be added.`],
  }[usageLevel(used, limit)];
  return [
    `${paint('bold', STORES[target].fileName)}  ${meter(used, limit)}, ${plural(entries.length, 'entry', 'entries')}`,
    ...(enabled ? [] : ['This store is turned off, so the model does not see it.']),
    ...advice,
    '',
    rows.length > 0 ? table(['CHARS', 'ENTRY'], rows) : 'No entries yet. Add one with "memdesk memory add".',
  ].join('\n');
}
