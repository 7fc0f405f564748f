import type { Profile } from '@/server/hermes/profiles';
import { OPEN_SESSION_DAYS } from '@/server/rules/sessions/agent-limits';
import { findInBatches } from '@/server/rules/sessions/lists';
import { RECENT, type SessionReader, type StoredMessage, type StoredSession } from '@/server/rules/sessions/stored';
import type { AgentMessage, AgentSession, Prisma } from '@/server/storage/generated/client';
import type { Context } from '../../context';
import { nowInSeconds, toolCallsOf } from './rows';

/** Below SQLite's limit on the parameters of one statement, as Prisma counts it. */
const IDS_PER_QUERY = 900;

/** Reads the sessions that are our own, or else the archive's copies of those that Hermes no longer has. */
export function createReader(ctx: Context, profile: Profile, archiveState: 'pruned' | null): SessionReader {
  const own = { profilePath: profile.key, archiveState };
  const findSessions = async (where: Prisma.AgentSessionWhereInput) => {
    const { agentSession } = await ctx.db();
    return (await agentSession.findMany({ where: { ...own, ...where }, omit: { snapshot: true } })).map(toSession);
  };
  const findMessages = async (id: string, filter: Prisma.AgentMessageWhereInput, take?: number) => {
    const { agentSession, agentMessage } = await ctx.db();
    const session = await agentSession.findFirst({ where: { ...own, id }, select: { key: true } });
    if (!session) return [];
    const where = { ...filter, sessionKey: session.key };
    return (await agentMessage.findMany({ where, orderBy: { id: 'asc' }, take })).map((row) => toMessage(row, id));
  };

  return {
    sessions: (ids) =>
      ids ? findInBatches(ids, IDS_PER_QUERY, (batch) => findSessions({ id: { in: batch } })) : findSessions({}),
    children: (ids) => findInBatches(ids, IDS_PER_QUERY, (batch) => findSessions({ parentId: { in: batch } })),
    async recent(since) {
      const database = await ctx.db();
      const [row] = await database.$queryRaw<{ id: bigint; sessions: bigint; ids: string }[]>`
        WITH last (id) AS (SELECT ifnull(max(id), 0) FROM AgentMessage),
          own AS NOT MATERIALIZED (SELECT key, id FROM AgentSession WHERE profilePath = ${profile.key} AND archiveState IS ${archiveState})
        SELECT id, (SELECT count(*) FROM own) AS sessions, (SELECT json_group_array(id) FROM (
          SELECT own.id FROM AgentMessage AS message CROSS JOIN own ON own.key = sessionKey
            WHERE message.id > min(ifnull(${since?.lastMessage ?? null}, last.id), last.id - ${RECENT.messages})
          UNION SELECT * FROM (SELECT id FROM own ORDER BY key DESC LIMIT ${RECENT.sessions}))) AS ids
        FROM last`;
      const mark = { lastMessage: Number(row?.id), sessions: Number(row?.sessions) };
      return { ids: JSON.parse(row?.ids ?? '[]') as string[], mark };
    },
    async versions(ids) {
      const { agentSession } = await ctx.db();
      const select = { id: true, key: true, version: true };
      const find = (only?: string[]) => agentSession.findMany({ where: { ...own, id: only && { in: only } }, select });
      const rows = await (ids ? findInBatches(ids, IDS_PER_QUERY, find) : find());
      return new Map(rows.map(({ id, key, version }) => [id, `${key}:${version}`]));
    },
    messages: (sessionId, options) => findMessages(sessionId, options?.spokenOnly ? { role: { not: 'tool' } } : {}),
    async messagesById(ids) {
      const { agentMessage } = await ctx.db();
      const include = { session: { select: { id: true, profilePath: true, archiveState: true } } };
      const find = (batch: number[]) => agentMessage.findMany({ where: { id: { in: batch } }, include });
      return (await findInBatches(ids, IDS_PER_QUERY, find)).flatMap(({ session, ...row }) =>
        session.profilePath === profile.key && session.archiveState === archiveState ? toMessage(row, session.id) : [],
      );
    },
    neighbours: async ({ sessionId, id }, count) =>
      count === 0 ? [] : findMessages(sessionId, { id: count > 0 ? { gt: id } : { lt: id } }, count),
    async openChats() {
      const { agentSession } = await ctx.db();
      const recent = { gt: nowInSeconds(ctx) - OPEN_SESSION_DAYS * 86_400 };
      const where = { ...own, endedAt: null, snapshot: { not: null }, lastActiveAt: recent };
      return (await agentSession.findMany({ where })).map(({ id, snapshot, agentName }) => ({
        sessionId: id,
        heldBy: 'agent',
        prompt: snapshot,
        name: agentName ?? undefined,
      }));
    },
    [Symbol.dispose]: () => undefined,
  };
}

function toMessage({ sessionKey, ...row }: AgentMessage, sessionId: string): StoredMessage {
  return { ...row, sessionId, toolCalls: toolCallsOf(row) };
}

function toSession(row: Omit<AgentSession, 'snapshot'>): StoredSession {
  const { key, profilePath, agentName, version, link, archiveState, hermesVersion, archivedBytes, ...session } = row;
  // A client that starts sessions but records nothing would otherwise fill the list with empty ones.
  const archived = session.endedAt !== null && session.messageCount === 0;
  return { ...session, archived, link: (link ?? undefined) as StoredSession['link'] };
}
