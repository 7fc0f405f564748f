import { Option, type Command, type CommanderError } from 'commander';
import type { Hit, IndexStatus, SearchInput, SearchResult } from '@/server/services/sessions/schemas';
import type { UpdateOptions } from '@/server/services/sessions/update-index';
import { oneLine, paint, plural, printable } from '../../format';
import { examples } from '../../help';
import { action, note } from '../../invocation';
import { wholeNumber } from '../../options';
import {
  commaList,
  describeConversation,
  loadSchemas,
  progressPrinter,
  reportProblems,
  withFilters,
  type FilterOptions,
} from './shared';

type SearchOptions = FilterOptions & Pick<SearchInput, 'role' | 'sort' | 'hits' | 'asTyped'>;

export function registerSessionsSearch(sessions: Command): void {
  withFilters(sessions.command('search'))
    .description('search the conversations of every profile, or of the one named with -p')
    .argument(
      '<query...>',
      `words, a question or a session id; put operators inside single quotes: '"exact phrase" -without prefix*'`,
    )
    .option('--role <roles>', 'only in these: user, assistant, memory, tool', commaList)
    .addOption(new Option('--sort <order>', 'the order of the results').choices(['relevance', 'newest', 'oldest']))
    .option('--hits <count>', 'how many hits to show of each conversation (default: 3)', wholeNumber)
    .option('--as-typed', 'do not correct a word that no conversation has')
    .addHelpText(
      'after',
      examples([
        'memdesk sessions search why was the report slow',
        'memdesk sessions search 咖啡太酸怎么调 --after 2026-03-01',
        `memdesk sessions search '"make check" -cron' --role assistant`,
      ]),
    )
    .exitOverride(explainExclusion)
    .action(
      action<SearchOptions>(async ({ ctx, options, args, parse, print }) => {
        const { updateIndex, waitForWholeIndex } = await import('@/server/services/sessions/update-index');
        const { searchSessions } = await import('@/server/services/sessions/search-sessions');
        const input = await parse((await loadSchemas()).searchInput, { ...options, q: args.join(' ') });
        const index = await updateIndex(ctx, { profile: input.profile, onProgress: progressPrinter() });
        waitForWholeIndex(ctx);
        const found = await searchSessions(ctx, input);
        reportProblems(found.problems, index.indexed > 0);
        if (found.corrections.length > 0)
          note(`Showing results for: ${printable(found.query)}\nAdd --as-typed to search for what you typed.`);
        const advice = found.results.length > 0 ? 'These match the other words.' : 'Try it without the quotes.';
        for (const phrase of found.missingPhrases) note(`No conversation has "${printable(phrase)}". ${advice}`);
        print(found, ({ results }) => results.map(renderResult).join('\n\n') || 'Nothing found.');
      }),
    );

  sessions
    .command('index')
    .description('bring the search index up to date, checking every message for edits')
    .option('--rebuild', 'throw the index away first')
    .option('--tool-output', 'from now on, also index what tools returned')
    .option('--no-tool-output', 'from now on, leave that out (the default)')
    .addHelpText('after', examples(['memdesk sessions index --rebuild', 'memdesk sessions index --tool-output']))
    .action(
      action<Pick<UpdateOptions, 'rebuild' | 'toolOutput'>>(async ({ ctx, options, print }) => {
        const { updateIndex } = await import('@/server/services/sessions/update-index');
        const status = await updateIndex(ctx, { ...options, thorough: true, onProgress: progressPrinter() });
        reportProblems(status.problems, status.indexed > 0);
        print(status, renderStatus);
      }),
    );
}

function explainExclusion(error: CommanderError): never {
  const word = /unknown option '(-\p{L}[^']+)'/u.exec(error.message)?.[1];
  if (word) error.message += `\nTo leave a word out, put the whole query in single quotes: 'your words ${word}'`;
  throw error;
}

function renderResult(result: SearchResult): string {
  const heading = `${paint('bold', oneLine(result.title ?? 'Untitled', 60))}  ${paint('dim', describeConversation(result))}`;
  return [heading, ...result.hits.map(renderHit)].join('\n');
}

function renderHit({ messageId, role, snippet, marks }: Hit): string {
  const marked = marks.map(({ start, end }, place) => {
    const before = snippet.slice(marks[place - 1]?.end ?? 0, start);
    return printable(before) + paint('yellow', printable(snippet.slice(start, end)));
  });
  const rest = printable(snippet.slice(marks.at(-1)?.end ?? 0));
  return `  ${paint('dim', `#${messageId} ${role}:`)} ${marked.join('')}${rest}`;
}

function renderStatus({ indexed, bytes, toolOutput }: IndexStatus): string {
  const size = `${(bytes / 1e6).toFixed(1)} MB`;
  return `The index holds ${plural(indexed, 'session')} in ${size}, ${toolOutput ? 'with' : 'without'} tool output.`;
}
