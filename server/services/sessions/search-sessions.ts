import { createMatcher } from '@/server/rules/sessions/search/highlight';
import { parseQuery, unfinishedWord, type Query } from '@/server/rules/sessions/search/query';
import { stem } from '@/server/rules/sessions/search/terms';
import { toSeconds } from '@/server/rules/sessions/decode';
import { asksForSubagents } from '@/server/rules/sessions/lineage';
import type { IndexedConversation } from '@/server/storage/search-index/view';
import type { Context } from '../context';
import { indexer } from './indexing/indexer';
import { catchUp } from './indexing/progress';
import { confirmResult, rankHits } from './ranking/confirm';
import { lookUp, readIndexes } from './ranking/look-up';
import { inOrder } from './ranking/order';
import { scoreConversations } from './ranking/score';
import { inBatches } from './read-ahead';
import type { SearchInput, SearchResult, SearchResults } from './schemas';
import { findScopes, Readers, type Problems, type Scope } from './scopes';

const DEFAULT_LIMIT = 20;
const DEFAULT_HITS = 3;

interface Search {
  ctx: Context;
  input: SearchInput;
  scopes: Scope[];
  problems: Problems;
  readers: Readers;
  indexing: boolean;
}

export async function searchSessions(ctx: Context, input: SearchInput): Promise<SearchResults> {
  const { scopes, problems } = findScopes(ctx, input.profile);
  const indexing = await catchUp(ctx, scopes, problems);
  const search: Search = { ctx, input, scopes, problems, readers: new Readers(ctx, problems), indexing };
  try {
    const text = input.complete ? await completeLastWord(search) : input.q;
    const query = parseQuery(text);
    const limit = input.limit ?? DEFAULT_LIMIT;
    let results = await run(search, query, limit + 1);
    const missingPhrases = results.length > 0 ? [] : await findMissingPhrases(search, query);
    if (missingPhrases.length > 0) {
      const phrases = query.phrases.filter((phrase) => !missingPhrases.includes(phrase));
      results = await run(search, { ...query, phrases }, limit + 1);
    }
    return {
      results: results.slice(0, limit),
      indexing: search.indexing,
      hasMore: results.length > limit,
      query: text,
      missingPhrases,
      problems: problems.list(),
    };
  } finally {
    search.readers.close();
  }
}

async function run(search: Search, query: Query, limit: number): Promise<SearchResult[]> {
  const { ctx, input, scopes, problems, readers } = search;
  const filter = { roles: input.role, after: toSeconds(input.after), before: toSeconds(input.before) };
  const { found, indexing } = await readIndexes(ctx, scopes, problems, (postings, snapshot) =>
    lookUp(postings, snapshot, query, filter),
  );
  search.indexing ||= indexing;

  const task = { matcher: createMatcher(query), phrases: query.phrases, hitsWanted: input.hits ?? DEFAULT_HITS };
  const results: SearchResult[] = [];
  const candidates = inOrder(scoreConversations(found, query, conversationFilter(input)), input.sort);
  for (const batch of inBatches(candidates, limit)) {
    const proposals = batch.map((candidate) => {
      const { scope, columns } = candidate.sheet.lookup;
      const hits = rankHits(candidate, query.phrases);
      const messageIds = hits.slice(0, task.hitsWanted).map(({ id }) => columns.messageId[id] ?? 0);
      return { candidate, hits, scope, sessionIds: candidate.conversation.sessionIds, messageIds };
    });
    await readers.preload(proposals);
    for (const { candidate, hits, scope, sessionIds } of proposals) {
      const onStale = () => void ctx.use(indexer).request(scope, { recheck: sessionIds });
      const result = await readers.use(scope, (reader) => confirmResult(candidate, hits, { ...task, reader, onStale }));
      if (result && results.push(result) >= limit) return results;
    }
  }
  return results;
}

function conversationFilter(input: SearchInput): (conversation: IndexedConversation) => boolean {
  const { source = [], exclude = [], subagents } = input;
  const [from, until] = [toSeconds(input.startedAfter), toSeconds(input.startedBefore)];
  return ({ kind, source: own, startedAt, sessionIds }) => {
    if (source.length > 0 && !source.includes(own)) return false;
    if (kind === 'subagent' && !subagents && !asksForSubagents(source)) return false;
    if (from !== undefined && (startedAt === null || startedAt < from)) return false;
    if (until !== undefined && (startedAt === null || startedAt >= until)) return false;
    return exclude.length === 0 || !sessionIds.some((id) => exclude.includes(id));
  };
}

/** When the phrases together find nothing: those that find nothing even alone. */
async function findMissingPhrases(search: Search, query: Query): Promise<string[]> {
  const missing: string[] = [];
  for (const phrase of query.phrases) {
    const isWholeQuery = query.phrases.length === 1 && query.excluded.length === 0;
    const alone = { clauses: [], phrases: [phrase], excluded: [], dates: [] };
    if (isWholeQuery || (await run(search, alone, 1)).length === 0) missing.push(phrase);
  }
  return missing;
}

/** While the user types "depl", results for "deploy" are more use than none. */
async function completeLastWord({ ctx, input, scopes, problems }: Search): Promise<string> {
  const word = unfinishedWord(input.q);
  if (word === undefined || word.length < 2) return input.q;
  const { found } = await readIndexes(ctx, scopes, problems, (postings) => postings.has(stem(word)));
  return found.includes(true) ? input.q : `${input.q}*`;
}
