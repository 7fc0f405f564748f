import { AppError } from '@/server/rules/errors';
import type { Lineage } from '@/server/rules/sessions/lineage';
import { toMessages, type Message } from '@/server/rules/sessions/messages';
import type { SessionReader, StoredMessage } from '@/server/rules/sessions/stored';
import { truncate } from '@/server/rules/text';
import type { Context } from '../context';
import { describeLineage } from './catalog';
import { readLineagesOf } from './follow';
import { catchUpArchives } from './indexing/progress';
import type { Conversation, SessionInput } from './schemas';
import { findScopes } from './scopes';

/** To say that a conversation is gone, while its copy is about to show, is worse than a wait. */
const ARCHIVE_PATIENCE_MS = 10_000;
const OPENING_MESSAGES = 4;

/** Finds the conversation that has a session, in whichever source. One that fails does not hide another's. */
export async function withConversation<T>(
  ctx: Context,
  { profile, id }: SessionInput,
  read: (opened: { conversation: Conversation; lineage: Lineage; reader: SessionReader }) => Promise<T>,
): Promise<T> {
  let failure: AppError | undefined;
  for (const scope of findScopes(ctx, profile).scopes) {
    await catchUpArchives([scope], ARCHIVE_PATIENCE_MS);
    try {
      using reader = await scope.open();
      const [lineage] = await readLineagesOf(reader, [id]);
      if (lineage) return await read({ conversation: describeLineage(scope, lineage), lineage, reader });
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      failure ??= error;
    }
  }
  const shown = truncate(id, 100);
  const message = `Profile '${profile}' has no session '${shown}'. It may have been deleted, or belong to another profile.`;
  throw failure ?? new AppError('session_not_found', message, { profile, id: shown });
}

/** Every row of a conversation. What a session held when another took over from it counts as compacted. */
export async function readRows(
  reader: SessionReader,
  { members }: Lineage,
  options?: { spokenOnly?: boolean },
): Promise<StoredMessage[]> {
  const sessions: StoredMessage[][] = [];
  for (const member of members) {
    const rows = await reader.messages(member.id, options);
    sessions.push(member === members.at(-1) ? rows : rows.map((row) => ({ ...row, compacted: true })));
  }
  return sessions.flat();
}

export function readOpening(reader: SessionReader, { root }: Lineage): Promise<StoredMessage[]> {
  return reader.neighbours({ sessionId: root.id, id: -1 }, OPENING_MESSAGES);
}

/** A row as a message, with the outcome of each of its calls. */
export async function readWithResults(reader: SessionReader, row: StoredMessage): Promise<Message | undefined> {
  return toMessages([row, ...(await reader.neighbours(row, row.toolCalls?.length ?? 0))])[0];
}
