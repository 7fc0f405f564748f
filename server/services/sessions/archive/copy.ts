import { setTimeout as sleep } from 'node:timers/promises';
import type { Profile } from '@/server/hermes/profiles';
import { countRowsOf } from '@/server/hermes/state-db/sessions';
import { hasCode } from '@/server/rules/errors';
import { inBatches, sum } from '@/server/rules/sessions/lists';
import type { SessionReader, StoredSession } from '@/server/rules/sessions/stored';
import type { AgentSession, Prisma } from '@/server/storage/generated/client';
import type { Context } from '../../context';
import { insertMessages, loadScrub, toMessageRow, type MessageRow, type Scrub } from '../recorded/rows';

/** What brings one copy into step with state.db. */
interface Change {
  copy: AgentSession;
  data: Prisma.AgentSessionUpdateManyMutationInput;
  /** The first stored message that no longer holds. */
  dropFrom?: number;
  added: MessageRow[];
}

// Memory writes wait for the database meanwhile, so a transaction is small, and a pause follows it.
const SESSIONS_PER_TRANSACTION = 20;
const BYTES_PER_TRANSACTION = 1_000_000;
const PAUSE_MS = 10;
const MESSAGES_PER_STATEMENT = 500;
const TRANSACTION_TIMEOUT_MS = 120_000;

/** Copies some sessions, and more until the deadline. Counts those that are left. */
export async function copyDue(
  ctx: Context,
  profile: Profile,
  reader: SessionReader,
  deadline: number,
): Promise<number> {
  const database = await ctx.db();
  const where = { profilePath: profile.key, archiveState: 'due' };
  do {
    const due = await database.agentSession.findMany({
      where,
      orderBy: { key: 'asc' },
      take: SESSIONS_PER_TRANSACTION,
    });
    if (due.length === 0) return 0;
    const erasures = await database.erasure.count();
    const scrub = await loadScrub(ctx);
    const changes: Change[] = [];
    for (const copy of due) {
      changes.push(await planCopy(ctx, reader, copy, scrub));
      if (bytesOf(changes.flatMap(({ added }) => added)) > BYTES_PER_TRANSACTION) break;
    }
    await write(ctx, changes, erasures);
    await sleep(PAUSE_MS);
  } while (performance.now() < deadline);
  return database.agentSession.count({ where });
}

/** A session that is damaged, or that went while it was being read, keeps the copy that it has. */
async function planCopy(ctx: Context, reader: SessionReader, copy: AgentSession, scrub: Scrub): Promise<Change> {
  const unchanged = { copy, data: {}, added: [] };
  let rows: MessageRow[];
  let session: StoredSession | undefined;
  try {
    rows = (await reader.messages(copy.id)).map((message) => toMessageRow(message, scrub));
    [session] = await reader.sessions([copy.id]);
  } catch (error) {
    if (hasCode(error, 'state_db_damaged')) return unchanged;
    throw error;
  }
  if (!session) return unchanged;

  const { agentMessage } = await ctx.db();
  const stored =
    copy.archivedBytes === null
      ? []
      : await agentMessage.findMany({ where: { sessionKey: copy.key }, orderBy: { id: 'asc' } });
  const firstOther = stored.findIndex((row, place) => !isSame(row, rows[place]));
  const shared = firstOther === -1 ? stored.length : firstOther;
  // Its later rows are gone, and not just rewound: it was emptied, or an older state.db was put back.
  if (shared === rows.length && countRowsOf(copy.hermesVersion ?? '') < stored.length) return unchanged;

  const { id, archived, title, parentId, link, ...header } = session;
  // Pruning a parent clears its children's links, which the archive needs to join them again.
  const lineage = parentId ? { parentId, link } : {};
  const data = { ...header, ...lineage, title: title && scrub(title), archivedBytes: bytesOf(rows) };
  return { copy, data, dropFrom: stored[shared]?.id, added: rows.slice(shared) };
}

async function write(ctx: Context, changes: readonly Change[], erasures: number): Promise<void> {
  const database = await ctx.db();
  // Rewound text must not stay in freed pages, where deleting the conversation would not reach it.
  await database.$queryRaw`PRAGMA secure_delete = ON`;
  await database.$transaction(
    async (transaction) => {
      const { agentSession, agentMessage, erasure } = transaction;
      const where = { key: { in: changes.map(({ copy }) => copy.key) }, archiveState: 'due' };
      // A write first, which takes the lock. If a text was erased since these were read, they are read again.
      const { count } = await agentSession.updateMany({ where, data: { version: { increment: 1 } } });
      if (count !== changes.length || (await erasure.count()) !== erasures) return;
      for (const { copy, data, dropFrom, added } of changes) {
        await agentSession.updateMany({ where: { key: copy.key }, data: { ...data, archiveState: 'copied' } });
        if (dropFrom) await agentMessage.deleteMany({ where: { sessionKey: copy.key, id: { gte: dropFrom } } });
        for (const rows of inBatches(added, MESSAGES_PER_STATEMENT)) await insertMessages(transaction, copy, rows);
      }
    },
    { timeout: TRANSACTION_TIMEOUT_MS },
  );
}

function isSame(stored: MessageRow, row: MessageRow | undefined): boolean {
  const isSameTime = Math.abs((stored.timestamp ?? 0) - (row?.timestamp ?? 0)) < 0.001;
  const fields = ['role', 'content', 'toolCalls', 'toolCallId', 'compacted'] as const;
  return isSameTime && fields.every((field) => stored[field] === row?.[field]);
}

function bytesOf(rows: readonly MessageRow[]): number {
  return sum(rows, ({ content, toolCalls }) => Buffer.byteLength(content) + Buffer.byteLength(toolCalls ?? ''));
}
