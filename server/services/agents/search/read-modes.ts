import { AppError, fromProblem } from '@/server/rules/errors';
import { toSeconds } from '@/server/rules/sessions/decode';
import { hasId } from '@/server/rules/sessions/messages';
import type { Context } from '../../context';
import { listSessions } from '../../sessions/list-sessions';
import { readTranscript } from '../../sessions/read-transcript';
import { clamp, parseBound } from './arguments';
import type { SearchArguments, SearchResult } from './schemas';
import { realProblems, sessionLink, sessionMeta, shapeMessage, withinBudget } from './shape';

const READ_HEAD = 20;
const READ_TAIL = 10;
/** Scrolling to a message is the way to read more of a long one. */
const ANCHOR_SHARE = 5;
/** Sessions that have only just begun, the caller's among them, are the latest and say nothing. */
const EMPTY_ALLOWANCE = 20;

export async function browse(ctx: Context, profile: string, args: SearchArguments): Promise<SearchResult> {
  const limit = clamp(args.limit, 3, 10);
  const excluded = args.exclude_session_ids ?? [];
  const { sessions, problems } = await listSessions(ctx, {
    profile,
    limit: limit + excluded.length + EMPTY_ALLOWANCE,
    after: parseBound('after', args.after, ctx.now()),
    before: parseBound('before', args.before, ctx.now()),
  });
  const [problem] = realProblems(problems);
  if (problem && sessions.length === 0) throw fromProblem(problem);
  const results = sessions
    .filter(({ sessionIds, messageCount }) => messageCount > 0 && !sessionIds.some((id) => excluded.includes(id)))
    .slice(0, limit)
    .map((session) => ({
      session_id: session.sessionId,
      link: sessionLink(session),
      title: sessionMeta(session).title,
      source: sessionMeta(session).source,
      started_at: toSeconds(session.startedAt) ?? null,
      last_active: toSeconds(session.lastActiveAt) ?? null,
      message_count: session.messageCount,
      preview: session.preview,
    }));
  const message = 'The latest conversations. Pass a query to search, or a session_id to read one.';
  return { success: true, mode: 'browse', results, count: results.length, message };
}

export async function read(ctx: Context, profile: string, id: string): Promise<SearchResult> {
  const { conversation, messages } = await readTranscript(ctx, { profile, id, full: true });
  const truncated = messages.length > READ_HEAD + READ_TAIL;
  const shown = truncated ? [...messages.slice(0, READ_HEAD), ...messages.slice(-READ_TAIL)] : messages;
  return withinBudget((maxChars) => ({
    success: true,
    mode: 'read',
    session_id: id,
    link: sessionLink(conversation),
    session_meta: sessionMeta(conversation),
    message_count: messages.length,
    truncated,
    messages: shown.map((message) => shapeMessage(message, maxChars)),
    ...(truncated && {
      hint: `These are the first ${READ_HEAD} and last ${READ_TAIL} messages. Pass around_message_id for the middle.`,
    }),
  }));
}

export async function scroll(
  ctx: Context,
  profile: string,
  id: string,
  anchorId: number,
  args: SearchArguments,
): Promise<SearchResult> {
  const { conversation, messages } = await readTranscript(ctx, { profile, id, full: true });
  const at = messages.findIndex((message) => hasId(message, anchorId));
  if (at < 0) {
    const error = `Message ${anchorId} is not in session '${id}'. Use an id from a result, or leave around_message_id out.`;
    throw new AppError('not_found', error, { subject: String(anchorId) });
  }
  const window = clamp(args.window, 5, 20);
  const start = Math.max(0, at - window);
  const shown = messages.slice(start, at + window + 1);
  return withinBudget((maxChars) => ({
    success: true,
    mode: 'scroll',
    session_id: id,
    around_message_id: anchorId,
    session_meta: sessionMeta(conversation),
    window,
    messages: shown.map((message) =>
      message === messages[at] ? shapeMessage(message, maxChars * ANCHOR_SHARE, true) : shapeMessage(message, maxChars),
    ),
    messages_before: at - start,
    messages_after: shown.length - (at - start) - 1,
    hint: "To go on, pass the first or last message's id. A count below the window means that end was reached.",
  }));
}
