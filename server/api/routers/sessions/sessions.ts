import { profileInput } from '@/server/services/schemas';
import { clearArchive, readArchive, setArchive } from '@/server/services/sessions/archive/manage';
import * as archiveSchemas from '@/server/services/sessions/archive/schemas';
import { exportSession } from '@/server/services/sessions/export-session';
import { listSessions } from '@/server/services/sessions/list-sessions';
import { listOpenChats } from '@/server/services/sessions/open-chats';
import { readHits, readMessage, readTranscript } from '@/server/services/sessions/read-transcript';
import * as schemas from '@/server/services/sessions/schemas';
import { searchSessions } from '@/server/services/sessions/search-sessions';
import { readIndexStatus, startIndexing } from '@/server/services/sessions/update-index';
import { call, DELETE, GET, LONG, POST, router } from '../../trpc';

export const sessionsRouter = router({
  search: GET('/search', 'Search past conversations')
    .meta(LONG)
    .input(schemas.searchInput)
    .output(schemas.searchResults)
    .query(({ ctx, input, signal }) => searchSessions(ctx, input, signal)),

  indexStatus: GET('/search/index', "Read the search index's progress")
    .input(schemas.indexInput.pick({ profile: true }))
    .output(schemas.indexStatus)
    .query(call(readIndexStatus)),

  index: POST('/search/index', 'Rebuild the search index, or choose what it covers')
    .input(schemas.indexInput)
    .output(schemas.indexStatus)
    .mutation(call(startIndexing)),

  list: GET('/sessions', 'List conversations, latest first')
    .meta(LONG)
    .input(schemas.listInput)
    .output(schemas.sessionList)
    .query(call(listSessions)),

  transcript: GET('/profiles/{profile}/sessions/{id}/transcript', 'Read a conversation, compacted turns included')
    .meta(LONG)
    .input(schemas.transcriptInput)
    .output(schemas.transcript)
    .query(call(readTranscript)),

  hits: GET('/profiles/{profile}/sessions/{id}/hits', "List a conversation's messages that match a search")
    .meta(LONG)
    .input(schemas.transcriptInput.omit({ full: true }))
    .output(schemas.transcript.pick({ hits: true }))
    .query(call(readHits)),

  message: GET('/profiles/{profile}/sessions/{id}/messages/{messageId}', 'Read one message in full')
    .meta(LONG)
    .input(schemas.messageInput)
    .output(schemas.message)
    .query(call(readMessage)),

  export: GET('/profiles/{profile}/sessions/{id}/export', 'Export a conversation as Markdown or JSONL')
    .meta(LONG)
    .input(schemas.exportInput)
    .output(schemas.sessionExport)
    .query(call(exportSession)),

  archive: GET('/archive', 'Read the size and progress of the archive, which keeps what Hermes prunes')
    .input(archiveSchemas.archiveInput)
    .output(archiveSchemas.archiveStatus)
    .query(call(readArchive)),

  setArchive: POST('/archive', 'Turn the archive on or off')
    .meta(LONG)
    .input(archiveSchemas.setArchiveInput)
    .output(archiveSchemas.archiveSwitched)
    .mutation(call(setArchive)),

  clearArchive: DELETE('/profiles/{profile}/archive', 'Turn the archive off, and delete all of it for good')
    .meta(LONG)
    .input(profileInput)
    .output(archiveSchemas.archiveStatus)
    .mutation(call(clearArchive)),

  openChats: GET('/profiles/{profile}/open-chats', 'List open chats, and how each differs from the files')
    .input(profileInput)
    .output(schemas.openChatList)
    .query(call(listOpenChats)),
});
