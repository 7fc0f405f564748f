import { hasUnspacedText, PROVIDER_TITLES } from '@/server/rules/providers/names';
import { STORES, type Target } from '@/server/rules/targets';
import { groupDigits } from '@/server/rules/text';
import type { Added, Moved, SearchResults } from '@/server/services/providers/schemas';
import { command, wholeNumber, type Command } from '../../command';
import { lines, note, oneLine, plural, printable, table } from '../../format';
import { textArgument } from '../../input';

const schemas = () => import('@/server/services/providers/schemas');
const loadMemories = () => import('@/server/services/providers/memories');
const EVERYTHING = 100_000;

export function registerProviderMemories(providers: Command): void {
  const scoped = (usage: string, description: string) =>
    command(providers, usage, description)
      .option('--provider <name>', 'this one in place of the active one')
      .option('--user <id>', "Honcho, Mem0 and RetainDB: another user's memories");

  scoped('list', 'list what the provider holds')
    .option('-n, --limit <count>', 'how many at most', wholeNumber, EVERYTHING)
    .examples('list -n 20', 'list --provider mem0 --user hermes-user')
    .run(async ({ ctx, options, profile, memdesk, parse, print }) => {
      const { listMemories } = await loadMemories();
      const list = await listMemories(ctx, await parse((await schemas()).listInput, { ...options, profile }));
      print(list, (found) => renderMemories(found, 'holds nothing'));
      if (list.nextCursor) note('There are more. Raise --limit to see them.');
      if (list.truncated) note('The provider holds more than it can list. Search reaches the rest.');
      if (list.unindexed) {
        const reindex = `${memdesk} providers reindex --provider ${list.provider}`;
        const facts = plural(list.unindexed, 'fact');
        note(`Hermes's probe, related and reason miss ${facts} with no vector. Run "${reindex}".`);
      }
    });

  scoped('search <query...>', 'search the provider')
    .option('-n, --limit <count>', 'how many at most', wholeNumber, 20)
    .examples('search backups')
    .run(async ({ ctx, options, profile, parse, print }, words: string[]) => {
      const { searchProvider } = await loadMemories();
      const input = await parse((await schemas()).searchInput, { ...options, profile, query: words.join(' ') });
      print(await searchProvider(ctx, input), (found) => renderMemories(found, 'found nothing'));
    });

  scoped('add <text>', 'store a text in the provider; "-" reads it from standard input')
    .examples('add "Backups go to /mnt/nas/backups."')
    .run(async ({ ctx, options, profile, parse, print }, text: string) => {
      const { addMemory } = await import('@/server/services/providers/add-memory');
      const input = { ...options, profile, text: await textArgument(text) };
      print(await addMemory(ctx, await parse((await schemas()).addInput, input)), renderAdded);
    });

  scoped('delete <id>', 'delete one memory from the provider, for good')
    .examples('delete 1')
    .run(async ({ ctx, options, profile, parse, print }, id: string) => {
      const { deleteMemory } = await loadMemories();
      const input = await parse((await schemas()).deleteInput, { ...options, profile, id });
      const deleted = await deleteMemory(ctx, input);
      print(deleted, ({ provider }) => `Deleted ${printable(id)} from ${PROVIDER_TITLES[provider]}.`);
    });

  command(providers, 'reindex', "give Holographic's facts the vectors that Hermes's probe, related and reason need")
    .option('--provider <name>', 'this one in place of the active one')
    .examples('reindex --provider holographic')
    .run(async ({ ctx, options, profile, parse, print }) => {
      const { reindexProvider } = await loadMemories();
      const input = await parse((await schemas()).providerInput, { ...options, profile });
      print(await reindexProvider(ctx, input), ({ indexed }) =>
        indexed === 0 ? 'Every fact has a vector already.' : `Indexed ${plural(indexed, 'fact')}.`,
      );
    });

  command(
    providers,
    'move <entry...>',
    'move entries, each named by a part of its text, from a memory file to the active provider',
  )
    .target('the store that holds them')
    .examples('move "preview server"', 'move --target user "time zone"')
    .run<{ target: Target }>(
      async ({ ctx, options: { target }, profile, memdesk, parse, print }, entries: string[]) => {
        const { describeMove, moveToProvider } = await import('@/server/services/providers/move-to-provider');
        const input = await parse((await schemas()).moveInput, { profile, target, entries, exact: false });
        const result = await moveToProvider(ctx, input);
        print(result, () => renderMoved(result, target, memdesk));
        if (result.moved.some(({ text }) => hasUnspacedText(text)) && describeMove(ctx, input).missesChinese) {
          note("Hermes's plugin cannot tell Chinese words apart, so the agent may rarely recall this.");
        }
      },
    );

  scoped('recall <query...>', 'print what the model would get for a message')
    .option('--preview', 'write no spill file')
    .option('--session <id>', "names the spill file's folder")
    .examples('recall "where do backups go?" --preview')
    .run<{ session?: string }>(async ({ ctx, options, profile, parse, print }, words: string[]) => {
      const { recall } = await import('@/server/services/providers/recall');
      const input = { ...options, profile, query: words.join(' '), sessionId: options.session };
      const result = await recall(ctx, await parse((await schemas()).recallInput, input));
      print(result, ({ text }) => printable(text));
      if (options.json) return;
      if (result.chars === 0) note(`${PROVIDER_TITLES[result.provider]} recalled nothing.`);
      if (result.spilled) note(`It spilled: the threshold is ${groupDigits(result.threshold ?? 0)} characters.`);
    });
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
  return lines(
    moved.map(({ id, text }) => `${oneLine(id, 200)}  ${oneLine(text, 80)}`),
    `Moved ${plural(removed, 'entry', 'entries')} from ${file} to ${PROVIDER_TITLES[provider]}.`,
    removed < moved.length && `${moved.length - removed} changed in ${file} meanwhile, and stayed as changed.`,
    revision !== undefined && `"${memdesk} memory undo ${revision}" puts it back in the file.`,
  );
}
