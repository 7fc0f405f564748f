import { inBackground } from '@/server/services/background/jobs';
import { listRestorePoints, showRestorePoint } from '@/server/services/install/restore-points/list-points';
import { deletePoint } from '@/server/services/install/restore-points/prune-points';
import * as schemas from '@/server/services/install/restore-points/schemas';
import { call, DELETE, GET, POST, router } from '../../trpc';

export const restorePointsRouter = router({
  list: GET('/restore-points', 'List restore points, newest first')
    .output(schemas.pointList)
    .query(call(listRestorePoints)),

  create: POST('/restore-points', 'Make a restore point of every profile')
    .input(schemas.createPointInput)
    .output(schemas.pointView)
    .mutation(({ ctx, input }) => inBackground(ctx, 'restore_point', 'createPoint', input)),

  show: GET('/restore-points/{id}', "List a restore point's files")
    .input(schemas.pointInput)
    .output(schemas.pointDetail)
    .query(call(showRestorePoint)),

  restoreFile: POST('/restore-points/{id}/restore', 'Put back one file')
    .input(schemas.restoreFileInput)
    .output(schemas.restoredFile)
    .mutation(({ ctx, input }) => inBackground(ctx, 'restore', 'restoreFile', input)),

  bringBack: POST('/restore-points/{id}/bring-back', 'Make a deleted profile again')
    .input(schemas.bringBackInput)
    .output(schemas.broughtBack)
    .mutation(({ ctx, input }) => inBackground(ctx, 'restore', 'bringBackProfile', input)),

  delete: DELETE('/restore-points/{id}', 'Delete a restore point')
    .input(schemas.pointInput)
    .output(schemas.pointInput)
    .mutation(call(deletePoint)),
});
