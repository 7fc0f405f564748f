import { splitExport } from '@/server/rules/sessions/session-export';
import { profileInput } from '@/server/services/schemas';
import { deleteSession } from '@/server/services/sessions/recorded/delete-session';
import { importSessionFiles } from '@/server/services/sessions/recorded/import-files';
import { importSessions } from '@/server/services/sessions/recorded/import-sessions';
import * as schemas from '@/server/services/sessions/recorded/schemas';
import {
  appendMessages,
  endSession,
  readSession,
  renewSession,
  startSession,
} from '@/server/services/sessions/recorded/live-session';
import { call, DELETE, forAgents, LONG, POST, router } from '../../trpc';

export const agentSessionsRouter = router({
  start: forAgents
    .POST('/profiles/{profile}/sessions', 'Start a session, freezing memory into its snapshot')
    .input(schemas.startInput)
    .output(schemas.sessionView)
    .mutation(call(startSession)),

  read: forAgents
    .GET('/profiles/{profile}/sessions/{id}', "Read a session's snapshot")
    .input(schemas.sessionInput)
    .output(schemas.sessionView)
    .query(call(readSession)),

  append: forAgents
    .POST('/profiles/{profile}/sessions/{id}/messages', 'Record one message, or several')
    .input(schemas.appendInput)
    .output(schemas.appended)
    .mutation(call(appendMessages)),

  renew: forAgents
    .POST('/profiles/{profile}/sessions/{id}/new', 'End a session, and start the next with fresh memory')
    .input(schemas.renewInput)
    .output(schemas.sessionView)
    .mutation(call(renewSession)),

  end: forAgents
    .POST('/profiles/{profile}/sessions/{id}/end', 'Close a session without starting another')
    .input(schemas.sessionInput)
    .output(schemas.sessionView)
    .mutation(call(endSession)),

  delete: DELETE('/profiles/{profile}/sessions/{id}', 'Delete a session that only memdesk has')
    .input(schemas.sessionInput)
    .output(schemas.deleted)
    .mutation(call(deleteSession)),

  import: POST('/profiles/{profile}/sessions/import', 'Import conversations from a JSONL export')
    .meta(LONG)
    .input(schemas.importInput)
    .output(schemas.importReport)
    .mutation(({ ctx, input }) => importSessions(ctx, { ...input, lines: splitExport(input.content) })),

  importOlder: POST('/profiles/{profile}/sessions/import-older', "Import the profile's sessions/*.json files")
    .meta(LONG)
    .input(profileInput)
    .output(schemas.importReport)
    .mutation(call(importSessionFiles)),
});
