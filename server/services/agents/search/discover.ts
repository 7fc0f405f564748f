import { hasCode } from '@/server/rules/errors';
import { hasId } from '@/server/rules/sessions/messages';
import { MAX_QUERY_CHARS } from '@/server/rules/sessions/search/query';
import { truncate } from '@/server/rules/text';
import { readSearchSettings } from '@/server/storage/search-index/settings';
import type { Context } from '../../context';
import { readMessage, readTranscript } from '../../sessions/read-transcript';
import type { Message, SearchResult as FoundConversation } from '../../sessions/schemas';
import { searchSessions } from '../../sessions/search-sessions';
import { clamp, parseBound, parseRoles } from './arguments';
import type { Discovered, SearchArguments, SearchResult } from './schemas';
import { checkProblems, markSnippet, sessionLink, sessionMeta, shapeMessage, withinBudget } from './shape';

const WINDOW = 5;
const BOOKEND = 3;
const BOOKEND_SHARE = 0.3;
/** A model takes an empty result for "never said", so it is worth waiting for the index. */
const INDEX_WAIT_MS = 10_000;

export async function discover(ctx: Context, profile: string, args: SearchArguments): Promise<SearchResult> {
  const query = truncate(args.query ?? '', MAX_QUERY_CHARS, '');
  const { detail = 'adaptive' } = args;
  const role = parseRoles(args.role_filter);
  const input = {
    q: query,
    profile,
    limit: clamp(args.limit, 3, 10),
    hits: 1,
    role,
    sort: args.sort,
    startedAfter: parseBound('after', args.after, ctx.now()),
    startedBefore: parseBound('before', args.before, ctx.now()),
    exclude: args.exclude_session_ids,
  };
  const found = await searchSessions(ctx, input, undefined, INDEX_WAIT_MS);
  const problems = checkProblems(found.problems, found.results);

  const conversations: [FoundConversation, Message[]][] = [];
  const isFull = (rank: number) => detail === 'full' || rank === 0;
  for (const result of found.results) {
    const messages = await messagesIfStillThere(ctx, result, isFull(conversations.length));
    if (messages) conversations.push([result, messages]);
  }
  const missesTools = role.includes('tool') && !readSearchSettings(ctx.dataDirectory).toolOutput;
  const notes = [
    ...(conversations.length === 0 ? ['No conversation matches.'] : []),
    ...found.corrections.map(
      ({ from, to }) => `No conversation has "${from}", so "${to}" was searched for. Quote a word to keep it as it is.`,
    ),
    ...(missesTools ? ['Tool output was not searched: the owner has not turned its indexing on.'] : []),
    ...problems.map(({ message }) => `Some conversations could not be searched: ${message}`),
    ...(found.missingPhrases.length > 0 ? ['No conversation has the quoted phrase, so it was not required.'] : []),
  ];
  return withinBudget((maxChars) => ({
    success: true,
    mode: 'discover',
    query,
    detail,
    results: conversations.map(([result, messages], rank) => describe(result, messages, isFull(rank), maxChars)),
    count: conversations.length,
    sessions_searched: conversations.length,
    link_hint: 'To read more, pass a session_id with its match_message_id as around_message_id.',
    message: notes.join(' ') || undefined,
    ...(found.indexing && { index_rebuild: { note: 'The index is still being built, so results may be missing.' } }),
  }));
}

async function messagesIfStillThere(
  ctx: Context,
  { profile, sessionId: id, hits: [hit] }: FoundConversation,
  withContext: boolean,
): Promise<Message[] | undefined> {
  try {
    if (hit && !withContext) return [await readMessage(ctx, { profile, id, messageId: hit.messageId })];
    return (await readTranscript(ctx, { profile, id, full: true })).messages;
  } catch (error) {
    if (hasCode(error, 'session_not_found', 'message_not_found')) return undefined;
    throw error;
  }
}

function describe(result: FoundConversation, all: Message[], full: boolean, maxChars: number): Discovered {
  const [hit] = result.hits;
  // A match in the title alone has no message, and is shown from the start.
  const anchor = all[Math.max(0, hit ? all.findIndex((message) => hasId(message, hit.messageId)) : 0)];
  const spoken = all.filter((message) => message === anchor || isSpoken(message));
  const at = anchor ? spoken.indexOf(anchor) : 0;
  const reach = full ? WINDOW : 0;
  const start = Math.max(0, at - reach);
  const end = Math.min(spoken.length, at + reach + 1);
  const bookend = (messages: Message[]) =>
    full ? messages.map((message) => shapeMessage(message, Math.ceil(maxChars * BOOKEND_SHARE))) : [];
  const sessionId = hit?.sessionId ?? result.sessionId;
  return {
    session_id: sessionId,
    ...(sessionId !== result.sessionId && { parent_session_id: result.sessionId }),
    ...sessionMeta(result),
    link: sessionLink(result),
    matched_role: hit && anchor ? anchor.role : 'session_title',
    match_message_id: anchor?.id ?? null,
    snippet: hit ? markSnippet(hit) : (sessionMeta(result).title ?? ''),
    bookend_start: bookend(spoken.slice(0, Math.min(BOOKEND, start))),
    messages: spoken.slice(start, end).map((message) => shapeMessage(message, maxChars, message === anchor)),
    bookend_end: bookend(spoken.slice(Math.max(end, spoken.length - BOOKEND))),
    messages_before: at - start,
    messages_after: Math.max(0, end - at - 1),
    detail: full ? 'full' : 'compact',
  };
}

function isSpoken({ role, text }: Message): boolean {
  return (role === 'user' || role === 'assistant') && text !== '';
}
