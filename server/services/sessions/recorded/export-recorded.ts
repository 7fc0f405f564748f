import fs from 'node:fs';
import type { Profile } from '@/server/hermes/profiles';
import { LINKS } from '@/server/rules/sessions/decode';
import { toExportedMessage } from '@/server/rules/sessions/session-export';
import { databasePath } from '@/server/storage/data-directory';
import type { Context } from '../../context';
import { toolCallsOf } from './rows';

export async function countRecorded(ctx: Context, profile: Profile): Promise<number> {
  if (!fs.existsSync(databasePath(ctx.dataDirectory))) return 0;
  return (await ctx.db()).agentSession.count({ where: heldOf(profile) });
}

/** Every session of a profile that our own database holds, a line each, as "sessions import" reads them. */
export async function* exportRecorded(ctx: Context, profile: Profile): AsyncGenerator<string> {
  const { agentSession, agentMessage } = await ctx.db();
  for (const session of await agentSession.findMany({ where: heldOf(profile), omit: { snapshot: true } })) {
    const rows = await agentMessage.findMany({ where: { sessionKey: session.key }, orderBy: { id: 'asc' } });
    const marker = Object.entries(LINKS).find(([, link]) => link === session.link)?.[0];
    const line = {
      id: session.id,
      source: session.source,
      title: session.title,
      model: session.model,
      parent_session_id: session.parentId,
      model_config: marker && JSON.stringify({ [marker]: session.parentId }),
      session_key: session.chatKey,
      started_at: session.startedAt,
      ended_at: session.endedAt,
      end_reason: session.endReason,
      messages: rows.map((row) =>
        toExportedMessage({ ...row, toolCalls: row.toolCalls ? toolCallsOf(row) : undefined }),
      ),
    };
    yield `${JSON.stringify(line)}\n`;
  }
}

/** The archive's copies too, since Hermes may have pruned any of them a moment ago. */
function heldOf(profile: Profile) {
  return { profilePath: profile.key, OR: [{ archiveState: null }, { archivedBytes: { not: null } }] };
}
