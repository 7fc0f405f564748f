import { setImmediate as letOthersRun } from 'node:timers/promises';
import { toSeconds } from '@/server/rules/sessions/decode';
import { sourceFilter } from '@/server/rules/sessions/lineage';
import { inBatches } from '@/server/rules/sessions/lists';
import { createMatcher } from '@/server/rules/sessions/search/highlight';
import { namedSession, parseQuery, type Query } from '@/server/rules/sessions/search/query';
import type { IndexedConversation } from '@/server/storage/search-index/view';
import type { Context } from '../context';
import { catchUp } from './indexing/progress';
import { completeLastWord, correctSpelling } from './ranking/amend-query';
import { confirmNamed, confirmResult, rankHits } from './ranking/confirm';
import { lookUp, readIndexes, type Lookup, type SearchedIndex } from './ranking/look-up';
import { inOrder } from './ranking/order';
import { scoreConversations } from './ranking/score';
import type { SearchInput, SearchResult, SearchResults } from './schemas';
import { findScopes, ScopeSet } from './scopes';

const DEFAULT_LIMIT = 20;
const DEFAULT_HITS = 3;

interface Search {
  set: ScopeSet;
  input: SearchInput;
  signal?: AbortSignal;
}

export async function searchSessions(
  ctx: Context,
  input: SearchInput,
  signal?: AbortSignal,
  patienceMs?: number,
): Promise<SearchResults> {
  using set = findScopes(ctx, input.profile, patienceMs);
  await catchUp(set);
  const search = { set, input, signal };
  const limit = input.limit ?? DEFAULT_LIMIT;
  const { text, corrections, query, lookups, named } = await readIndexes(set, (indexes) => plan(search, indexes));
  const byId: SearchResult[] = [];
  for (const { scope, conversation } of named.slice(0, limit + 1)) {
    const result = await set.read(scope, (reader) => confirmNamed(reader, scope, conversation));
    if (result) byId.push(result);
  }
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
    indexing: set.indexing,
    hasMore: results.length > limit,
    query: results.length > 0 ? text : input.q,
    corrections: results.length > 0 ? corrections : [],
    missingPhrases,
    problems: set.problems,
  };
}

/** Settles what to search for, and looks it up. */
function plan({ input, set }: Search, indexes: readonly SearchedIndex[]) {
  const named = findNamed(indexes, input);
  const postings = indexes.map((index) => index.postings);
  const text = input.complete ? completeLastWord(input.q, postings) : input.q;
  const query = parseQuery(text);
  const lookups = lookUpAll(indexes, query, input);
  const asTyped = { text, corrections: [], query, lookups, named };
  const isAbsent = (place: number) => lookups.every(({ lists }) => !lists[query.phrases.length + place]?.length);
  // An index that is still being built lacks words that are spelt right.
  if (input.asTyped || set.indexing || named.length > 0 || !query.clauses.some((_, place) => isAbsent(place)))
    return asTyped;
  const { query: corrected, corrections } = correctSpelling(text, postings);
  if (corrections.length === 0) return asTyped;
  const guessed = parseQuery(corrected);
  return { text: corrected, corrections, query: guessed, lookups: lookUpAll(indexes, guessed, input), named };
}

/** The conversations with a session whose id is the query, or ends with it. */
function findNamed(indexes: readonly SearchedIndex[], input: SearchInput) {
  const name = namedSession(input.q);
  if (!name) return [];
  const isWanted = conversationFilter({ ...input, subagents: true });
  return indexes.flatMap(({ postings, scope, conversations, conversationOf }) => {
    const found = postings.sessionsNamed(name).flatMap((number) => conversations[conversationOf[number] ?? -1] ?? []);
    return [...new Set(found)].filter(isWanted).map((conversation) => ({ scope, conversation }));
  });
}

function lookUpAll(indexes: readonly SearchedIndex[], query: Query, { role, after, before }: SearchInput): Lookup[] {
  const filter = { roles: role, after: toSeconds(after), before: toSeconds(before) };
  return indexes.map((index) => lookUp(index, query, filter));
}

async function stopIfCancelled({ signal }: Search): Promise<void> {
  if (signal) await letOthersRun(undefined, { signal });
}

async function run(search: Search, query: Query, limit: number): Promise<SearchResult[]> {
  await stopIfCancelled(search);
  const lookups = await readIndexes(search.set, (indexes) => lookUpAll(indexes, query, search.input));
  return rank(search, query, lookups, limit);
}

async function rank(search: Search, query: Query, lookups: readonly Lookup[], limit: number): Promise<SearchResult[]> {
  const { input, set } = search;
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
    await set.preload(proposals);
    for (const { candidate, hits, scope } of proposals) {
      await stopIfCancelled(search);
      const result = await set.read(scope, (reader) => confirmResult(reader, candidate, hits, task));
      if (result && results.push(result) >= limit) return results;
    }
  }
  return results;
}

function conversationFilter(input: SearchInput): (conversation: IndexedConversation) => boolean {
  const { exclude = [] } = input;
  const isShown = sourceFilter(input.source, input.subagents);
  const [from, until] = [toSeconds(input.startedAfter), toSeconds(input.startedBefore)];
  return ({ kind, source, startedAt, sessionIds }) => {
    if (!isShown(source, kind)) return false;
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
