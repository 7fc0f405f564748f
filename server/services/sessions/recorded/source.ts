import type { Profile } from '@/server/hermes/profiles';
import { OPEN_SESSION_DAYS } from '@/server/rules/sessions/agent-limits';
import { RECENT } from '@/server/rules/sessions/stored';
import type { AgentMessage, Prisma } from '@/server/storage/generated/client';
import { fingerprint } from '@/server/system/read-file';
import type { Context } from '../../context';
import type { SessionReader, SessionSource } from '../source';
import { markerPath } from './marker';
import { nowInSeconds, toStoredMessage, toStoredSession } from './rows';

/** Below SQLite's limit on the parameters of one statement, as Prisma counts it. */
const IDS_PER_QUERY = 900;

/** The sessions in our own database, which search, transcripts and the doctor read beside Hermes's. */
export const ownSessions: SessionSource = {
  name: 'memdesk',
  stamp(ctx, profile) {
    const stamp = fingerprint(markerPath(ctx, profile.key));
    return stamp === 'missing' ? undefined : stamp;
  },
  identity: (_ctx, profile) => profile.key,
  open: (ctx, profile) => Promise.resolve(createReader(ctx, profile, null)),
};

/** Reads the sessions that are our own, or else the archive's copies of those that Hermes no longer has. */
export function createReader(
  ctx: Context,
  { key: profilePath }: Profile,
  archiveState: 'pruned' | null,
): SessionReader {
  const own = { profilePath, archiveState };
  const findSessions = (where: Prisma.AgentSessionWhereInput) =>
    read(ctx, async ({ agentSession }) =>
      (await agentSession.findMany({ where: { ...own, ...where }, omit: { snapshot: true } })).map(toStoredSession),
    );
  const findMessages = (where: Prisma.AgentMessageWhereInput, id: string, take?: number) =>
    read(ctx, async ({ agentSession, agentMessage }) => {
      const session = await agentSession.findUnique({
        where: { profilePath_id: { profilePath, id }, archiveState },
        select: { key: true },
      });
      if (!session) return [];
      const rows = await agentMessage.findMany({
        where: { ...where, sessionKey: session.key },
        orderBy: { id: 'asc' },
        take,
      });
      return rows.map((row: AgentMessage) => toStoredMessage(row, id));
    });

  return {
    sessions: (ids) => (ids ? inChunks(ids, (chunk) => findSessions({ id: { in: chunk } })) : findSessions({})),
    children: (ids) => inChunks(ids, (chunk) => findSessions({ parentId: { in: chunk } })),
    recent: (since) =>
      read(ctx, async (database) => {
        const [row] = await database.$queryRaw<{ id: bigint; sessions: bigint; ids: string }[]>`
          WITH last (id) AS (SELECT ifnull(max(id), 0) FROM AgentMessage),
            own AS NOT MATERIALIZED (SELECT key, id FROM AgentSession WHERE profilePath = ${profilePath} AND archiveState IS ${archiveState})
          SELECT id, (SELECT count(*) FROM own) AS sessions, (SELECT json_group_array(id) FROM (
            SELECT own.id FROM AgentMessage AS message CROSS JOIN own ON own.key = sessionKey
              WHERE message.id > min(ifnull(${since?.lastMessage ?? null}, last.id), last.id - ${RECENT.messages})
            UNION SELECT * FROM (SELECT id FROM own ORDER BY key DESC LIMIT ${RECENT.sessions}))) AS ids
          FROM last`;
        const mark = { lastMessage: Number(row?.id), sessions: Number(row?.sessions) };
        return { ids: JSON.parse(row?.ids ?? '[]') as string[], mark };
      }),
    versions: (ids) =>
      read(ctx, async ({ agentSession }) => {
        const find = (only?: string[]) =>
          agentSession.findMany({
            where: { ...own, id: only && { in: only } },
            select: { id: true, key: true, version: true },
          });
        return new Map(
          (await (ids ? inChunks(ids, find) : find())).map(({ id, key, version }) => [id, `${key}:${version}`]),
        );
      }),
    messages: (sessionId, options) => findMessages(options?.spokenOnly ? { role: { not: 'tool' } } : {}, sessionId),
    messagesById: (ids) =>
      read(ctx, async ({ agentMessage }) => {
        const include = { session: { select: { id: true, profilePath: true, archiveState: true } } };
        const rows = await inChunks(ids, (chunk) => agentMessage.findMany({ where: { id: { in: chunk } }, include }));
        return rows.flatMap(({ session, ...row }) =>
          session.profilePath === profilePath && session.archiveState === archiveState
            ? toStoredMessage(row, session.id)
            : [],
        );
      }),
    neighbours: async (sessionId, id, before, after) => [
      ...(before > 0 ? await findMessages({ id: { lt: id } }, sessionId, -before) : []),
      ...(after > 0 ? await findMessages({ id: { gt: id } }, sessionId, after) : []),
    ],
    openChats: () =>
      read(ctx, async ({ agentSession }) => {
        const recent = { gt: nowInSeconds(ctx) - OPEN_SESSION_DAYS * 86_400 };
        const where = { ...own, endedAt: null, snapshot: { not: null }, lastActiveAt: recent };
        return (await agentSession.findMany({ where })).map(({ id, snapshot, agentName }) => ({
          sessionId: id,
          heldBy: 'agent' as const,
          prompt: snapshot,
          name: agentName ?? undefined,
        }));
      }),
    close: () => undefined,
  };
}

async function read<T>(ctx: Context, query: (database: Awaited<ReturnType<Context['db']>>) => Promise<T>): Promise<T> {
  return query(await ctx.db());
}

async function inChunks<Id, Row>(ids: readonly Id[], find: (chunk: Id[]) => Promise<Row[]>): Promise<Row[]> {
  const rows: Row[] = [];
  for (let start = 0; start < ids.length; start += IDS_PER_QUERY) {
    rows.push(...(await find(ids.slice(start, start + IDS_PER_QUERY))));
  }
  return rows;
}
