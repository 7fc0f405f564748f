import { resolveProfile } from '@/server/hermes/profiles';
import { AppError, toProblem } from '@/server/rules/errors';
import { toSeconds } from '@/server/rules/sessions/decode';
import { hasId } from '@/server/rules/sessions/messages';
import { truncate } from '@/server/rules/text';
import type { Context } from '../../context';
import { listSessions } from '../../sessions/list-sessions';
import { readTranscript } from '../../sessions/read-transcript';
import type { Transcript } from '../../sessions/schemas';
import { readPolicy } from '../policy';
import { clamp, parseBound, parseSearchArguments } from './arguments';
import { discover } from './discover';
import type { SearchArguments, SearchResult } from './schemas';
import { checkProblems, sessionLink, sessionMeta, shapeMessage, withinBudget } from './shape';

const READ_HEAD = 20;
const READ_TAIL = 10;
/** Scrolling to a message is the way to read more of a long one. */
const ANCHOR_SHARE = 5;
/** Sessions that have only just begun, the caller's among them, are the latest and say nothing. */
const EMPTY_ALLOWANCE = 20;

/** Takes unchecked arguments from a model, and answers a failure as a result. They choose the mode as in Hermes. */
export async function callSearchTool(ctx: Context, profileName: string, input: unknown): Promise<SearchResult> {
  const own = resolveProfile(ctx.home, profileName).name;
  try {
    const args = parseSearchArguments(input);
    const [, linkedProfile, id] = /^(?:@session:)?(?:([^/]*)\/)?(.+)$/s.exec(args.session_id ?? '') ?? [];
    const profile = await grantedProfile(ctx, own, linkedProfile || args.profile);
    if (id === undefined) return await (args.query === undefined ? browse : discover)(ctx, profile, args);
    const transcript = await readTranscript(ctx, { profile, id, full: true });
    const anchorId = args.around_message_id;
    return anchorId === undefined ? read(transcript, id) : scroll(transcript, id, anchorId, args.window);
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    const { code, message } = toProblem(error);
    return { success: false, code: code === 'invalid_input' ? 'invalid_args' : code, error: message };
  }
}

async function grantedProfile(ctx: Context, own: string, asked = own): Promise<string> {
  const wanted = asked.trim().toLowerCase();
  if (wanted === own) return own;
  const { searchProfiles } = await readPolicy(ctx, { profile: own });
  if (searchProfiles.includes(wanted)) return wanted;
  const profile = truncate(wanted, 80);
  const message =
    `You may not read the conversations of profile '${profile}', only those of: ${[own, ...searchProfiles].join(', ')}. ` +
    "The owner can grant more on memdesk's Connect page.";
  throw new AppError('profile_not_granted', message, { profile });
}

async function browse(ctx: Context, profile: string, args: SearchArguments): Promise<SearchResult> {
  const limit = clamp(args.limit, 3, 10);
  const excluded = args.exclude_session_ids ?? [];
  const { sessions, problems } = await listSessions(ctx, {
    profile,
    limit: limit + excluded.length + EMPTY_ALLOWANCE,
    after: parseBound('after', args.after, ctx.now()),
    before: parseBound('before', args.before, ctx.now()),
  });
  checkProblems(problems, sessions);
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

function read({ conversation, messages }: Transcript, id: string): SearchResult {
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

function scroll({ conversation, messages }: Transcript, id: string, anchorId: number, reach?: number): SearchResult {
  const at = messages.findIndex((message) => hasId(message, anchorId));
  if (at < 0) {
    const error = `Message ${anchorId} is not in session '${id}'. Use an id from a result, or leave around_message_id out.`;
    throw new AppError('not_found', error, { subject: String(anchorId) });
  }
  const window = clamp(reach, 5, 20);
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
