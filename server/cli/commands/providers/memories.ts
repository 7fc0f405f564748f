import type { Command } from 'commander';
import { hasUnspacedText, PROVIDER_TITLES } from '@/server/rules/providers/names';
import { STORES, type Target } from '@/server/rules/targets';
import { groupDigits } from '@/server/rules/text';
import type { Added, Moved, SearchResults } from '@/server/services/providers/schemas';
import { oneLine, plural, printable, table } from '../../format';
import { examples } from '../../help';
import { textArgument } from '../../input';
import { action, note } from '../../invocation';
import { targetOption, wholeNumber } from '../../options';
import { commandPrefix } from '../../suggest';

interface Scope {
  provider?: string;
  user?: string;
}

const loadSchemas = () => import('@/server/services/providers/schemas');
const EVERYTHING = 100_000;

export function registerProviderMemories(providers: Command): void {
  const scoped = (usage: string, description: string) =>
    providers
      .command(usage)
      .description(description)
      .option('--provider <name>', 'this one in place of the active one')
      .option('--user <id>', "Honcho, Mem0 and RetainDB: another user's memories");

  scoped('list', 'list what the provider holds')
    .option('-n, --limit <count>', 'how many at most', wholeNumber, EVERYTHING)
    .addHelpText(
      'after',
      examples(['memdesk providers list -n 20', 'memdesk providers list --provider mem0 --user hermes-user']),
    )
    .action(
      action<Scope & { limit: number }>(async ({ ctx, options, profile, parse, print }) => {
        const { listMemories } = await import('@/server/services/providers/memories');
        const list = await listMemories(
          ctx,
          await parse((await loadSchemas()).listInput, { ...options, profile: profile() }),
        );
        print(list, (found) => renderMemories(found, 'holds nothing'));
        if (list.nextCursor) note('There are more. Raise --limit to see them.');
        if (list.truncated) note('The provider holds more than it can list. Search reaches the rest.');
        if (list.unindexed) {
          const command = `${commandPrefix(options)} providers reindex --provider ${list.provider}`;
          note(
            `Hermes's probe, related and reason miss ${plural(list.unindexed, 'fact')} with no vector. Run "${command}".`,
          );
        }
      }),
    );

  scoped('search <query...>', 'search the provider')
    .option('-n, --limit <count>', 'how many at most', wholeNumber, 20)
    .addHelpText('after', examples(['memdesk providers search backups']))
    .action(
      action<Scope & { limit: number }>(async ({ ctx, options, args, profile, parse, print }) => {
        const { searchProvider } = await import('@/server/services/providers/memories');
        const input = { ...options, profile: profile(), query: args.join(' ') };
        const results = await searchProvider(ctx, await parse((await loadSchemas()).searchInput, input));
        print(results, (found) => renderMemories(found, 'found nothing'));
      }),
    );

  scoped('add <text>', 'store a text in the provider; "-" reads it from standard input')
    .addHelpText('after', examples(['memdesk providers add "Backups go to /mnt/nas/backups."']))
    .action(
      action<Scope>(async ({ ctx, options, args: [text], profile, parse, print }) => {
        const { addMemory } = await import('@/server/services/providers/add-memory');
        const input = { ...options, profile: profile(), text: await textArgument(text) };
        print(await addMemory(ctx, await parse((await loadSchemas()).addInput, input)), renderAdded);
      }),
    );

  scoped('delete <id>', 'delete one memory from the provider, for good')
    .addHelpText('after', examples(['memdesk providers delete 1']))
    .action(
      action<Scope>(async ({ ctx, options, args: [id = ''], profile, parse, print }) => {
        const { deleteMemory } = await import('@/server/services/providers/memories');
        const input = await parse((await loadSchemas()).deleteInput, { ...options, profile: profile(), id });
        print(
          await deleteMemory(ctx, input),
          ({ provider }) => `Deleted ${printable(id)} from ${PROVIDER_TITLES[provider]}.`,
        );
      }),
    );

  providers
    .command('reindex')
    .description("give Holographic's facts the vectors that Hermes's probe, related and reason need")
    .option('--provider <name>', 'this one in place of the active one')
    .addHelpText('after', examples(['memdesk providers reindex --provider holographic']))
    .action(
      action<Scope>(async ({ ctx, options, profile, parse, print }) => {
        const { reindexProvider } = await import('@/server/services/providers/memories');
        const input = await parse((await loadSchemas()).providerInput, { ...options, profile: profile() });
        print(await reindexProvider(ctx, input), ({ indexed }) =>
          indexed === 0 ? 'Every fact has a vector already.' : `Indexed ${plural(indexed, 'fact')}.`,
        );
      }),
    );

  providers
    .command('move <entry...>')
    .description('move entries, each named by a part of its text, from a memory file to the active provider')
    .addOption(targetOption('the store that holds them').default('memory'))
    .addHelpText(
      'after',
      examples(['memdesk providers move "preview server"', 'memdesk providers move --target user "time zone"']),
    )
    .action(
      action<{ target: Target }>(async ({ ctx, options, args: entries, profile, parse, print }) => {
        const { target } = options;
        const { describeMove, moveToProvider } = await import('@/server/services/providers/move-to-provider');
        const input = await parse((await loadSchemas()).moveInput, {
          profile: profile(),
          target,
          entries,
          exact: false,
        });
        const result = await moveToProvider(ctx, input);
        print(result, () => renderMoved(result, target, commandPrefix(options)));
        if (result.moved.some(({ text }) => hasUnspacedText(text)) && describeMove(ctx, input).missesChinese) {
          note("Hermes's plugin cannot tell Chinese words apart, so the agent may rarely recall this.");
        }
      }),
    );

  scoped('recall <query...>', 'print what the model would get for a message')
    .option('--preview', 'write no spill file')
    .option('--session <id>', "names the spill file's folder")
    .addHelpText('after', examples(['memdesk providers recall "where do backups go?" --preview']))
    .action(
      action<Scope & { preview?: boolean; session?: string }>(async ({ ctx, options, args, profile, parse, print }) => {
        const { recall } = await import('@/server/services/providers/recall');
        const input = { ...options, profile: profile(), query: args.join(' '), sessionId: options.session };
        const result = await recall(ctx, await parse((await loadSchemas()).recallInput, input));
        print(result, ({ text }) => printable(text));
        if (options.json) return;
        if (result.chars === 0) note(`${PROVIDER_TITLES[result.provider]} recalled nothing.`);
        if (result.spilled) note(`It spilled: the threshold is ${groupDigits(result.threshold ?? 0)} characters.`);
      }),
    );
}

function renderMemories({ provider, items }: SearchResults, ifEmpty: string): string {
  if (items.length === 0) return `${PROVIDER_TITLES[provider]} ${ifEmpty}.`;
  const rows = items.map(({ id, kind = '', text }) => [oneLine(id, 200), oneLine(kind, 20), printable(text)]);
  return table(['ID', 'KIND', 'TEXT'], rows);
}

function renderAdded({ provider, outcome, id = '' }: Added): string {
  const title = PROVIDER_TITLES[provider];
  if (outcome === 'accepted') return `${title} took the text, but does not give it back word for word yet.`;
  return `${title} ${outcome === 'stored' ? 'now' : 'already'} holds it, with the id ${printable(id)}.`;
}

function renderMoved({ provider, moved, removed, revision }: Moved, target: Target, memdesk: string): string {
  const file = STORES[target].fileName;
  return [
    ...moved.map(({ id, text }) => `${oneLine(id, 200)}  ${oneLine(text, 80)}`),
    `Moved ${plural(removed, 'entry', 'entries')} from ${file} to ${PROVIDER_TITLES[provider]}.`,
    ...(removed < moved.length
      ? [`${moved.length - removed} changed in ${file} meanwhile, and stayed as changed.`]
      : []),
    ...(revision === undefined ? [] : [`"${memdesk} memory undo ${revision}" puts it back in the file.`]),
  ].join('\n');
}
