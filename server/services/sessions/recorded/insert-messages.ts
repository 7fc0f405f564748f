import type { Database } from '@/server/storage/database';
import type { MessageRow } from './rows';

/**
 * One statement for a transaction, which gives the new ids in no set order. Prisma's `createMany` would take a
 * millisecond a row, and memory writes wait for the database meanwhile.
 */
export function insertMessages(
  database: Pick<Database, '$queryRaw'>,
  session: { profilePath: string; id: string },
  rows: MessageRow[],
) {
  return database.$queryRaw<{ id: number | bigint }[]>`
    INSERT INTO AgentMessage (sessionKey, role, content, images, toolCalls, toolCallId, toolName, timestamp, compacted)
    SELECT
      (SELECT key FROM AgentSession WHERE profilePath = ${session.profilePath} AND id = ${session.id}),
      value ->> 'role', value ->> 'content', value ->> 'images', value ->> 'toolCalls',
      value ->> 'toolCallId', value ->> 'toolName', value ->> 'timestamp', value ->> 'compacted'
    FROM json_each(${JSON.stringify(rows)}) AS item
    ORDER BY item.key
    RETURNING id`;
}
