import { listHistory } from '@/server/services/memory/history/list-history';
import { restoreRevision, showRevision } from '@/server/services/memory/history/restore-revision';
import {
  historyInput,
  historyPage,
  historyWrite,
  revisionDetail,
  revisionInput,
  undoInput,
} from '@/server/services/memory/history/schemas';
import { undoChange } from '@/server/services/memory/history/undo-change';
import { ownerProcedure, rest, router } from '../../trpc';

export const historyRouter = router({
  list: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/history', 'List the changes, newest first'))
    .input(historyInput)
    .output(historyPage)
    .query(({ ctx, input }) => listHistory(ctx, input)),

  show: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/history/{id}', 'Read a revision and preview restoring it'))
    .input(revisionInput)
    .output(revisionDetail)
    .query(({ ctx, input }) => showRevision(ctx, input)),

  undo: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/history/undo', 'Undo the whole of one action, and keep the later ones'))
    .input(undoInput)
    .output(historyWrite)
    .mutation(({ ctx, input }) => undoChange(ctx, input)),

  restore: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/history/{id}/restore', 'Restore a whole state'))
    .input(revisionInput)
    .output(historyWrite)
    .mutation(({ ctx, input }) => restoreRevision(ctx, input)),
});
