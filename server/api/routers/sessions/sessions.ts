import { profileInput } from '@/server/services/schemas';
import { clearArchive, readArchive, setArchive } from '@/server/services/sessions/archive/manage';
import {
  archiveInput,
  archiveStatus,
  archiveSwitched,
  setArchiveInput,
} from '@/server/services/sessions/archive/schemas';
import { exportSession } from '@/server/services/sessions/export-session';
import { listSessions } from '@/server/services/sessions/list-sessions';
import { listOpenChats } from '@/server/services/sessions/open-chats';
import { readHits, readMessage, readTranscript } from '@/server/services/sessions/read-transcript';
import {
  exportInput,
  indexInput,
  indexStatus,
  listInput,
  message,
  messageInput,
  openChatList,
  searchInput,
  searchResults,
  sessionExport,
  sessionList,
  transcript,
  transcriptInput,
} from '@/server/services/sessions/schemas';
import { searchSessions } from '@/server/services/sessions/search-sessions';
import { readIndexStatus, startIndexing } from '@/server/services/sessions/update-index';
import { LONG, ownerProcedure, rest, router } from '../../trpc';

export const sessionsRouter = router({
  search: ownerProcedure
    .meta(LONG)
    .meta(rest('GET', '/search', 'Search past conversations'))
    .input(searchInput)
    .output(searchResults)
    .query(({ ctx, input, signal }) => searchSessions(ctx, input, signal)),

  indexStatus: ownerProcedure
    .meta(rest('GET', '/search/index', "Read the search index's progress"))
    .input(indexInput.pick({ profile: true }))
    .output(indexStatus)
    .query(({ ctx, input }) => readIndexStatus(ctx, input)),

  index: ownerProcedure
    .meta(rest('POST', '/search/index', 'Rebuild the search index, or choose what it covers'))
    .input(indexInput)
    .output(indexStatus)
    .mutation(({ ctx, input }) => startIndexing(ctx, input)),

  list: ownerProcedure
    .meta(LONG)
    .meta(rest('GET', '/sessions', 'List conversations, latest first'))
    .input(listInput)
    .output(sessionList)
    .query(({ ctx, input }) => listSessions(ctx, input)),

  transcript: ownerProcedure
    .meta(LONG)
    .meta(rest('GET', '/profiles/{profile}/sessions/{id}/transcript', 'Read a conversation, compacted turns included'))
    .input(transcriptInput)
    .output(transcript)
    .query(({ ctx, input }) => readTranscript(ctx, input)),

  hits: ownerProcedure
    .meta(LONG)
    .meta(rest('GET', '/profiles/{profile}/sessions/{id}/hits', "List a conversation's messages that match a search"))
    .input(transcriptInput.omit({ full: true }))
    .output(transcript.pick({ hits: true }))
    .query(({ ctx, input }) => readHits(ctx, input)),

  message: ownerProcedure
    .meta(LONG)
    .meta(rest('GET', '/profiles/{profile}/sessions/{id}/messages/{messageId}', 'Read one message in full'))
    .input(messageInput)
    .output(message)
    .query(({ ctx, input }) => readMessage(ctx, input)),

  export: ownerProcedure
    .meta(LONG)
    .meta(rest('GET', '/profiles/{profile}/sessions/{id}/export', 'Export a conversation as Markdown or JSONL'))
    .input(exportInput)
    .output(sessionExport)
    .query(({ ctx, input }) => exportSession(ctx, input)),

  archive: ownerProcedure
    .meta(rest('GET', '/archive', 'Read the size and progress of the archive, which keeps what Hermes prunes'))
    .input(archiveInput)
    .output(archiveStatus)
    .query(({ ctx, input }) => readArchive(ctx, input)),

  setArchive: ownerProcedure
    .meta(LONG)
    .meta(rest('POST', '/archive', 'Turn the archive on or off'))
    .input(setArchiveInput)
    .output(archiveSwitched)
    .mutation(({ ctx, input }) => setArchive(ctx, input)),

  clearArchive: ownerProcedure
    .meta(LONG)
    .meta(rest('DELETE', '/profiles/{profile}/archive', 'Turn the archive off, and delete all of it for good'))
    .input(profileInput)
    .output(archiveStatus)
    .mutation(({ ctx, input }) => clearArchive(ctx, input)),

  openChats: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/open-chats', 'List open chats, and how each differs from the files'))
    .input(profileInput)
    .output(openChatList)
    .query(({ ctx, input }) => listOpenChats(ctx, input)),
});
