import { listHistory } from '@/server/services/memory/history/list-history';
import { restoreRevision, showRevision } from '@/server/services/memory/history/restore-revision';
import * as schemas from '@/server/services/memory/history/schemas';
import { undoChange } from '@/server/services/memory/history/undo-change';
import { call, GET, POST, router } from '../../trpc';

export const historyRouter = router({
  list: GET('/profiles/{profile}/history', 'List the changes, newest first')
    .input(schemas.historyInput)
    .output(schemas.historyPage)
    .query(call(listHistory)),

  show: GET('/profiles/{profile}/history/{id}', 'Read a revision and preview restoring it')
    .input(schemas.revisionInput)
    .output(schemas.revisionDetail)
    .query(call(showRevision)),

  undo: POST('/profiles/{profile}/history/undo', 'Undo the whole of one action, and keep the later ones')
    .input(schemas.undoInput)
    .output(schemas.historyWrite)
    .mutation(call(undoChange)),

  restore: POST('/profiles/{profile}/history/{id}/restore', 'Restore a whole state')
    .input(schemas.revisionInput)
    .output(schemas.historyWrite)
    .mutation(call(restoreRevision)),
});
