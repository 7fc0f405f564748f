import type { Profile } from '@/server/hermes/profiles';
import { OPEN_SESSION_DAYS } from '@/server/rules/sessions/agent-limits';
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
  open: (ctx, profile) => Promise.resolve(createReader(ctx, profile)),
};

function createReader(ctx: Context, { key: profilePath }: Profile): SessionReader {
  const findMessages = (where: Prisma.AgentMessageWhereInput, id: string, take?: number) =>
    read(ctx, async ({ agentSession, agentMessage }) => {
      const session = await agentSession.findUnique({
        where: { profilePath_id: { profilePath, id } },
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
    sessions: (ids) =>
      read(ctx, async ({ agentSession }) => {
        const find = (only?: string[]) =>
          agentSession.findMany({ where: { profilePath, id: only && { in: only } }, omit: { snapshot: true } });
        return (await (ids ? inChunks(ids, find) : find())).map(toStoredSession);
      }),
    versions: () =>
      read(ctx, async ({ agentSession }) => {
        const rows = await agentSession.findMany({
          where: { profilePath },
          select: { id: true, key: true, version: true },
        });
        return new Map(rows.map(({ id, key, version }) => [id, `${key}:${version}`]));
      }),
    messages: (sessionId, options) => findMessages(options?.spokenOnly ? { role: { not: 'tool' } } : {}, sessionId),
    messagesById: (ids) =>
      read(ctx, async ({ agentMessage }) => {
        const include = { session: { select: { id: true, profilePath: true } } };
        const rows = await inChunks(ids, (chunk) => agentMessage.findMany({ where: { id: { in: chunk } }, include }));
        return rows.flatMap(({ session, ...row }) =>
          session.profilePath === profilePath ? toStoredMessage(row, session.id) : [],
        );
      }),
    neighbours: async (sessionId, id, before, after) => [
      ...(before > 0 ? await findMessages({ id: { lt: id } }, sessionId, -before) : []),
      ...(after > 0 ? await findMessages({ id: { gt: id } }, sessionId, after) : []),
    ],
    openChats: () =>
      read(ctx, async ({ agentSession }) => {
        const recent = { gt: nowInSeconds(ctx) - OPEN_SESSION_DAYS * 86_400 };
        const where = { profilePath, endedAt: null, snapshot: { not: null }, lastActiveAt: recent };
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
