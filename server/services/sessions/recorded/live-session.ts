import { randomBytes } from 'node:crypto';
import { readEntries } from '@/server/hermes/memory-file';
import { readMemorySettings } from '@/server/hermes/memory-settings';
import { resolveProfile, type Profile } from '@/server/hermes/profiles';
import { readRelease } from '@/server/hermes/release';
import { AppError } from '@/server/rules/errors';
import { renderBlock } from '@/server/rules/memory/prompt-block';
import { MAX_MESSAGES_PER_SESSION } from '@/server/rules/sessions/agent-limits';
import { toIsoTime } from '@/server/rules/sessions/decode';
import { parseMessages } from '@/server/rules/sessions/incoming-message';
import { TARGETS } from '@/server/rules/targets';
import { groupDigits } from '@/server/rules/text';
import type { Database } from '@/server/storage/database';
import type { AgentSession } from '@/server/storage/generated/client';
import type { Context } from '../../context';
import { requireOwnSession } from './find-session';
import { changeSessions } from './marker';
import { insertMessages, loadScrub, nowInSeconds, toMessageRow } from './rows';
import type { Appended, RenewInput, SessionInput, SessionView, StartInput } from './schemas';

/** Hermes's own word for the end of a session that `/new` replaced. */
const RENEWED = 'session_reset';
/** Readers take messages that agree in text and time for a compaction's copies, so no two get the same time. */
const TICK_SECONDS = 0.001;

export async function readSession(ctx: Context, input: SessionInput): Promise<SessionView> {
  return toSessionView(await requireOwnSession(ctx, resolveProfile(ctx.home, input.profile), input.id));
}

/** Freezes memory as it is now. */
export function startSession(ctx: Context, input: StartInput): Promise<SessionView> {
  return saveSession(ctx, input, async (profile, { agentSession }) =>
    agentSession.create({ data: await newSession(ctx, profile, input) }),
  );
}

/** Ends a session and starts the next with fresh memory: both, or neither. */
export function renewSession(ctx: Context, input: RenewInput): Promise<SessionView> {
  return saveSession(ctx, input, async (profile, database) => {
    const { key, id, source, model, agentName } = await requireLiveSession(ctx, profile, input.id);
    const details = { ...input, source: input.source ?? source, model: input.model ?? model };
    const next = await newSession(ctx, profile, details);
    const data = { ...next, agentName: next.agentName ?? agentName, parentId: id, link: 'reset' };
    const [, created] = await database.$transaction([
      database.agentSession.update({ where: { key }, data: { endedAt: next.startedAt, endReason: RENEWED } }),
      database.agentSession.create({ data }),
    ]);
    return created;
  });
}

/** Takes a session off the list of open chats. Resuming it, or a further message, opens it again. */
export function endSession(ctx: Context, input: SessionInput): Promise<SessionView> {
  return saveSession(ctx, input, async (profile, { agentSession }) => {
    const session = await requireOwnSession(ctx, profile, input.id);
    if (session.endedAt !== null || session.snapshot === null) return session;
    const data = { endedAt: nowInSeconds(ctx), endReason: 'agent_close' };
    return agentSession.update({ where: { key: session.key }, data });
  });
}

export function resumeSession(ctx: Context, input: SessionInput): Promise<SessionView> {
  return saveSession(ctx, input, async (profile, { agentSession }) => {
    const { key } = await requireLiveSession(ctx, profile, input.id);
    const data = { endedAt: null, endReason: null, lastActiveAt: nowInSeconds(ctx) };
    return agentSession.update({ where: { key }, data });
  });
}

/** All of the messages, or none. */
export async function appendMessages(ctx: Context, input: SessionInput & Record<string, unknown>): Promise<Appended> {
  const profile = resolveProfile(ctx.home, input.profile);
  const messages = parseMessages(input);
  const database = await ctx.db();
  return changeSessions(ctx, profile.key, async () => {
    const { key, id, ...session } = await requireLiveSession(ctx, profile, input.id);
    const messageCount = session.messageCount + messages.length;
    if (messageCount > MAX_MESSAGES_PER_SESSION) {
      const limit = groupDigits(MAX_MESSAGES_PER_SESSION);
      throw new AppError('session_full', `A session holds at most ${limit} messages. Start a new one.`, { limit });
    }
    const scrub = await loadScrub(ctx);
    const start = Math.max(nowInSeconds(ctx), session.lastActiveAt ?? 0);
    const rows = messages.map((message, index) =>
      toMessageRow({ ...message, timestamp: message.timestamp ?? start + index * TICK_SECONDS }, scrub),
    );
    const lastActiveAt = start + rows.length * TICK_SECONDS;
    const data = { messageCount, version: { increment: 1 }, lastActiveAt, endedAt: null, endReason: null };
    const [, inserted] = await database.$transaction([
      database.agentSession.updateMany({ where: { key }, data }),
      insertMessages(database, { profilePath: profile.key, id }, rows),
    ]);
    return { id, messageIds: inserted.map((row) => Number(row.id)).sort((a, b) => a - b), messageCount };
  });
}

async function saveSession(
  ctx: Context,
  input: StartInput,
  save: (profile: Profile, database: Database) => Promise<AgentSession>,
): Promise<SessionView> {
  const profile = resolveProfile(ctx.home, input.profile);
  const database = await ctx.db();
  return toSessionView(await changeSessions(ctx, profile.key, () => save(profile, database)));
}

/** A session that its agent merely closed can go on. One that was renewed or imported cannot. */
async function requireLiveSession(ctx: Context, profile: Profile, id: string): Promise<AgentSession> {
  const session = await requireOwnSession(ctx, profile, id);
  if (session.snapshot !== null && session.endReason !== RENEWED) return session;
  const { agentSession } = await ctx.db();
  const next = await agentSession.findFirst({
    where: { profilePath: profile.key, parentId: id, snapshot: { not: null } },
  });
  const advice = next ? `Go on in '${next.id}', which followed it.` : 'Start a new one.';
  throw new AppError('session_ended', `Session '${id}' has ended. ${advice}`, { id, next: next?.id });
}

async function newSession(ctx: Context, profile: Profile, { source, title, model }: StartInput) {
  const scrub = await loadScrub(ctx);
  const stamp = ctx.now().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '_');
  return {
    profilePath: profile.key,
    id: `${stamp}_${randomBytes(4).toString('hex')}`,
    source: source ?? 'api',
    title: title && scrub(title),
    model,
    agentName: ctx.actor.kind === 'agent' ? ctx.actor.name : undefined,
    snapshot: scrub(renderSnapshot(ctx, profile)),
    startedAt: nowInSeconds(ctx),
    lastActiveAt: nowInSeconds(ctx),
  };
}

/** As in Hermes's system prompt: the notes, then the user, each only if it is on and has entries. */
function renderSnapshot(ctx: Context, profile: Profile): string {
  const { stores } = readMemorySettings(profile, ctx.env);
  const release = readRelease(ctx);
  return TARGETS.filter((target) => stores[target].enabled)
    .map((target) => renderBlock(target, readEntries(profile, target), stores[target].limit, release))
    .filter(Boolean)
    .join('\n\n');
}

function toSessionView(row: AgentSession): SessionView {
  return {
    id: row.id,
    snapshot: row.snapshot ?? '',
    source: row.source,
    title: row.title ?? undefined,
    agent: row.agentName ?? undefined,
    previousId: row.parentId ?? undefined,
    startedAt: toIsoTime(row.startedAt) ?? undefined,
    endedAt: toIsoTime(row.endedAt) ?? undefined,
    messageCount: row.messageCount,
  };
}
