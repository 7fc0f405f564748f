import { splitExport } from '@/server/rules/sessions/session-export';
import { profileInput } from '@/server/services/schemas';
import { appendMessages } from '@/server/services/sessions/recorded/append-messages';
import { deleteSession } from '@/server/services/sessions/recorded/delete-session';
import { endSession } from '@/server/services/sessions/recorded/end-session';
import { importSessionFiles } from '@/server/services/sessions/recorded/import-files';
import { importSessions } from '@/server/services/sessions/recorded/import-sessions';
import { readSession } from '@/server/services/sessions/recorded/read-session';
import {
  appended,
  appendInput,
  deleted,
  importInput,
  importReport,
  renewInput,
  sessionInput,
  sessionView,
  startInput,
} from '@/server/services/sessions/recorded/schemas';
import { renewSession, startSession } from '@/server/services/sessions/recorded/start-session';
import { agentProcedure, LONG, ownerProcedure, rest, router } from '../../trpc';

export const agentSessionsRouter = router({
  start: agentProcedure
    .meta(rest('POST', '/profiles/{profile}/sessions', 'Start a session, freezing memory into its snapshot'))
    .input(startInput)
    .output(sessionView)
    .mutation(({ ctx, input }) => startSession(ctx, input)),

  read: agentProcedure
    .meta(rest('GET', '/profiles/{profile}/sessions/{id}', "Read a session's snapshot"))
    .input(sessionInput)
    .output(sessionView)
    .query(({ ctx, input }) => readSession(ctx, input)),

  append: agentProcedure
    .meta(rest('POST', '/profiles/{profile}/sessions/{id}/messages', 'Record one message, or several'))
    .input(appendInput)
    .output(appended)
    .mutation(({ ctx, input }) => appendMessages(ctx, input)),

  renew: agentProcedure
    .meta(rest('POST', '/profiles/{profile}/sessions/{id}/new', 'End a session, and start the next with fresh memory'))
    .input(renewInput)
    .output(sessionView)
    .mutation(({ ctx, input }) => renewSession(ctx, input)),

  end: agentProcedure
    .meta(rest('POST', '/profiles/{profile}/sessions/{id}/end', 'Close a session without starting another'))
    .input(sessionInput)
    .output(sessionView)
    .mutation(({ ctx, input }) => endSession(ctx, input)),

  delete: ownerProcedure
    .meta(rest('DELETE', '/profiles/{profile}/sessions/{id}', 'Delete a session that only memdesk has'))
    .input(sessionInput)
    .output(deleted)
    .mutation(({ ctx, input }) => deleteSession(ctx, input)),

  import: ownerProcedure
    .meta(LONG)
    .meta(rest('POST', '/profiles/{profile}/sessions/import', 'Import conversations from a JSONL export'))
    .input(importInput)
    .output(importReport)
    .mutation(({ ctx, input }) => importSessions(ctx, { ...input, lines: splitExport(input.content) })),

  importOlder: ownerProcedure
    .meta(LONG)
    .meta(rest('POST', '/profiles/{profile}/sessions/import-older', "Import the profile's sessions/*.json files"))
    .input(profileInput)
    .output(importReport)
    .mutation(({ ctx, input }) => importSessionFiles(ctx, input)),
});
