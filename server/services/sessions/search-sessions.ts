import { setImmediate as letOthersRun } from 'node:timers/promises';
import { toSeconds } from '@/server/rules/sessions/decode';
import { asksForSubagents } from '@/server/rules/sessions/lineage';
import { createMatcher } from '@/server/rules/sessions/search/highlight';
import { parseQuery, type Query } from '@/server/rules/sessions/search/query';
import type { IndexedConversation } from '@/server/storage/search-index/view';
import type { Context } from '../context';
import { catchUp, nudgeIndex } from './indexing/progress';
import { completeLastWord, correctSpelling } from './ranking/amend-query';
import { confirmNamed, findNamed, type Named } from './ranking/by-id';
import { confirmResult, rankHits } from './ranking/confirm';
import { lookUp, readIndexes, type Lookup, type SearchedIndex } from './ranking/look-up';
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
  signal?: AbortSignal;
}

export async function searchSessions(ctx: Context, input: SearchInput, signal?: AbortSignal): Promise<SearchResults> {
  const { scopes, problems } = findScopes(ctx, input.profile);
  const indexing = await catchUp(ctx, scopes, problems);
  const search: Search = { ctx, input, scopes, problems, readers: new Readers(ctx, problems), indexing, signal };
  try {
    const limit = input.limit ?? DEFAULT_LIMIT;
    const { text, corrections, query, lookups, named } = await read(search, (indexes) => plan(search, indexes));
    const byId = await readNamed(search, named.slice(0, limit + 1));
    let results = await rank(search, query, lookups, limit + 1);
    const missingPhrases = results.length + byId.length > 0 ? [] : await findMissingPhrases(search, query);
    if (missingPhrases.length > 0) {
      const phrases = query.phrases.filter((phrase) => !missingPhrases.includes(phrase));
      results = await run(search, { ...query, phrases }, limit + 1);
    }
    const isNamed = ({ profile, sessionId }: SearchResult) =>
      byId.some((other) => other.profile === profile && other.sessionId === sessionId);
    results = [...byId, ...results.filter((result) => !isNamed(result))];
    return {
      results: results.slice(0, limit),
      indexing: search.indexing,
      hasMore: results.length > limit,
      query: results.length > 0 ? text : input.q,
      corrections: results.length > 0 ? corrections : [],
      missingPhrases,
      problems: problems.list(),
    };
  } finally {
    search.readers.close();
  }
}

async function read<T>(search: Search, look: (indexes: SearchedIndex[]) => T): Promise<T> {
  const { found, indexing } = await readIndexes(search.ctx, search.scopes, search.problems, look);
  search.indexing ||= indexing;
  return found;
}

/** Settles what to search for, and looks it up. */
function plan({ input, indexing }: Search, indexes: readonly SearchedIndex[]) {
  const named = findNamed(indexes, input.q, conversationFilter({ ...input, subagents: true }));
  const postings = indexes.map((index) => index.postings);
  const text = input.complete ? completeLastWord(input.q, postings) : input.q;
  const query = parseQuery(text);
  const lookups = lookUpAll(indexes, query, input);
  const asTyped = { text, corrections: [], query, lookups, named };
  const isAbsent = (place: number) => lookups.every(({ lists }) => !lists[query.phrases.length + place]?.length);
  // An index that is still being built lacks words that are spelt right.
  if (input.asTyped || indexing || named.length > 0 || !query.clauses.some((_, place) => isAbsent(place)))
    return asTyped;
  const { query: corrected, corrections } = correctSpelling(text, postings);
  if (corrections.length === 0) return asTyped;
  const guessed = parseQuery(corrected);
  return { text: corrected, corrections, query: guessed, lookups: lookUpAll(indexes, guessed, input), named };
}

function lookUpAll(indexes: readonly SearchedIndex[], query: Query, { role, after, before }: SearchInput): Lookup[] {
  const filter = { roles: role, after: toSeconds(after), before: toSeconds(before) };
  return indexes.map((index) => lookUp(index, query, filter));
}

async function readNamed({ readers }: Search, named: readonly Named[]): Promise<SearchResult[]> {
  const results: SearchResult[] = [];
  for (const each of named)
    results.push(...((await readers.use(each.scope, (reader) => confirmNamed(each, reader))) ?? []));
  return results;
}

async function stopIfCancelled({ signal }: Search): Promise<void> {
  if (signal) await letOthersRun(undefined, { signal });
}

async function run(search: Search, query: Query, limit: number): Promise<SearchResult[]> {
  await stopIfCancelled(search);
  return rank(search, query, await read(search, (indexes) => lookUpAll(indexes, query, search.input)), limit);
}

async function rank(search: Search, query: Query, lookups: readonly Lookup[], limit: number): Promise<SearchResult[]> {
  const { ctx, input, readers } = search;
  const task = { matcher: createMatcher(query), phrases: query.phrases, hitsWanted: input.hits ?? DEFAULT_HITS };
  const results: SearchResult[] = [];
  const candidates = inOrder(scoreConversations(lookups, query, conversationFilter(input)), input.sort);
  for (const batch of inBatches(candidates, limit)) {
    const proposals = batch.map((candidate) => {
      const { scope, columns } = candidate.sheet.lookup;
      const hits = rankHits(candidate, query.phrases);
      const messageIds = hits.slice(0, task.hitsWanted).map(({ id }) => columns.messageId[id] ?? 0);
      return { candidate, hits, scope, sessionIds: candidate.conversation.sessionIds, messageIds };
    });
    await readers.preload(proposals);
    for (const { candidate, hits, scope, sessionIds } of proposals) {
      await stopIfCancelled(search);
      const onStale = () => nudgeIndex(ctx, scope, { recheck: sessionIds });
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
