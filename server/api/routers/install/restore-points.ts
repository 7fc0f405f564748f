import { inBackground } from '@/server/services/background/jobs';
import { listRestorePoints, showRestorePoint } from '@/server/services/install/restore-points/list-points';
import { deletePoint } from '@/server/services/install/restore-points/prune-points';
import {
  bringBackInput,
  broughtBack,
  createPointInput,
  pointDetail,
  pointInput,
  pointList,
  pointView,
  restoredFile,
  restoreFileInput,
} from '@/server/services/install/restore-points/schemas';
import { ownerProcedure, rest, router } from '../../trpc';

export const restorePointsRouter = router({
  list: ownerProcedure
    .meta(rest('GET', '/restore-points', 'List restore points, newest first'))
    .output(pointList)
    .query(({ ctx }) => listRestorePoints(ctx)),

  create: ownerProcedure
    .meta(rest('POST', '/restore-points', 'Make a restore point of every profile'))
    .input(createPointInput)
    .output(pointView)
    .mutation(({ ctx, input }) => inBackground(ctx, 'restore_point', 'createPoint', input)),

  show: ownerProcedure
    .meta(rest('GET', '/restore-points/{id}', "List a restore point's files"))
    .input(pointInput)
    .output(pointDetail)
    .query(({ ctx, input }) => showRestorePoint(ctx, input)),

  restoreFile: ownerProcedure
    .meta(rest('POST', '/restore-points/{id}/restore', 'Put back one file'))
    .input(restoreFileInput)
    .output(restoredFile)
    .mutation(({ ctx, input }) => inBackground(ctx, 'restore', 'restoreFile', input)),

  bringBack: ownerProcedure
    .meta(rest('POST', '/restore-points/{id}/bring-back', 'Make a deleted profile again'))
    .input(bringBackInput)
    .output(broughtBack)
    .mutation(({ ctx, input }) => inBackground(ctx, 'restore', 'bringBackProfile', input)),

  delete: ownerProcedure
    .meta(rest('DELETE', '/restore-points/{id}', 'Delete a restore point'))
    .input(pointInput)
    .output(pointInput)
    .mutation(({ ctx, input }) => deletePoint(ctx, input)),
});
