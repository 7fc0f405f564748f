import type { CommanderError } from 'commander';
import type { Hit, IndexStatus, SearchResult } from '@/server/services/sessions/schemas';
import { command, wholeNumber, type Command } from '../../command';
import { lines, note, oneLine, paint, paragraphs, plural, printable } from '../../format';
import {
  commaList,
  describeConversation,
  loadIndexing,
  schemas,
  progressPrinter,
  reportProblems,
  withFilters,
} from './shared';

export function registerSessionsSearch(sessions: Command): void {
  withFilters(command(sessions, 'search', 'search the conversations of every profile, or of the one named with -p'))
    .argument(
      '<query...>',
      `words, a question or a session id; put operators inside single quotes: '"exact phrase" -without prefix*'`,
    )
    .option('--role <roles>', 'only in these: user, assistant, memory, tool', commaList)
    .choice('--sort <order>', 'the order of the results', ['relevance', 'newest', 'oldest'])
    .option('--hits <count>', 'how many hits to show of each conversation (default: 3)', wholeNumber)
    .option('--as-typed', 'do not correct a word that no conversation has')
    .examples(
      'search why was the report slow',
      'search 咖啡太酸怎么调 --after 2026-03-01',
      `search '"make check" -cron' --role assistant`,
    )
    .exitOverride(explainExclusion)
    .run(async ({ ctx, options, parse, print }, words: string[]) => {
      const { updateIndex, waitForWholeIndex } = await loadIndexing();
      const { searchSessions } = await import('@/server/services/sessions/search-sessions');
      const input = await parse((await schemas()).searchInput, { ...options, q: words.join(' ') });
      const index = await updateIndex(ctx, { profile: input.profile, onProgress: progressPrinter() });
      waitForWholeIndex(ctx);
      const found = await searchSessions(ctx, input);
      reportProblems(found.problems, index.indexed > 0);
      if (found.corrections.length > 0)
        note(`Showing results for: ${printable(found.query)}\nAdd --as-typed to search for what you typed.`);
      const advice = found.results.length > 0 ? 'These match the other words.' : 'Try it without the quotes.';
      for (const phrase of found.missingPhrases) note(`No conversation has "${printable(phrase)}". ${advice}`);
      print(found, ({ results }) => paragraphs(results.map(renderResult)) || 'Nothing found.');
    });

  command(sessions, 'index', 'bring the search index up to date, checking every message for edits')
    .option('--rebuild', 'throw the index away first')
    .option('--tool-output', 'from now on, also index what tools returned')
    .option('--no-tool-output', 'from now on, leave that out (the default)')
    .examples('index --rebuild', 'index --tool-output')
    .run(async ({ ctx, options, print }) => {
      const { updateIndex } = await loadIndexing();
      const status = await updateIndex(ctx, { ...options, thorough: true, onProgress: progressPrinter() });
      reportProblems(status.problems, status.indexed > 0);
      print(status, renderStatus);
    });
}

function explainExclusion(error: CommanderError): never {
  const word = /unknown option '(-\p{L}[^']+)'/u.exec(error.message)?.[1];
  if (word) error.message += `\nTo leave a word out, put the whole query in single quotes: 'your words ${word}'`;
  throw error;
}

function renderResult(result: SearchResult): string {
  const heading = `${paint('bold', oneLine(result.title ?? 'Untitled', 60))}  ${paint('dim', describeConversation(result))}`;
  return lines(heading, result.hits.map(renderHit));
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
