import { AppError } from '@/server/rules/errors';
import type { Lineage } from '@/server/rules/sessions/lineage';
import type { StoredMessage } from '@/server/rules/sessions/stored';
import { truncate } from '@/server/rules/text';
import type { Context } from '../context';
import { catchUpArchives } from './archive/catch-up';
import { describeLineage } from './catalog';
import { readLineagesOf } from './follow';
import type { Conversation, SessionInput } from './schemas';
import { findScopes, withReader } from './scopes';
import type { SessionReader } from './source';

/** To say that a conversation is gone, while its copy is about to show, is worse than a wait. */
const ARCHIVE_PATIENCE_MS = 10_000;

export interface OpenedConversation {
  conversation: Conversation;
  lineage: Lineage;
  reader: SessionReader;
}

/** Finds the conversation that has a session, in whichever source. One that fails does not hide another's. */
export async function withConversation<T>(
  ctx: Context,
  { profile, id }: SessionInput,
  read: (opened: OpenedConversation) => Promise<T>,
): Promise<T> {
  let failure: AppError | undefined;
  for (const scope of findScopes(ctx, profile).scopes) {
    await catchUpArchives(ctx, [scope], ARCHIVE_PATIENCE_MS);
    try {
      const found = await withReader(ctx, scope, async (reader) => {
        const [lineage] = await readLineagesOf(reader, [id]);
        return lineage && { value: await read({ conversation: describeLineage(scope, lineage), lineage, reader }) };
      });
      if (found) return found.value;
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
