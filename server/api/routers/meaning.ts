import { chooseJudge, readModelsStatus, removeModels, startInstall } from '@/server/services/meaning/manage-models';
import { chooseInput, installInput, modelsStatus, statusInput } from '@/server/services/meaning/schemas';
import { ownerProcedure, rest, router } from '../trpc';

export const modelsRouter = router({
  status: ownerProcedure
    .meta(rest('GET', '/models', 'Say which judge is turned on, and how an install is going'))
    .input(statusInput)
    .output(modelsStatus)
    .query(({ ctx, input }) => readModelsStatus(ctx, input)),

  install: ownerProcedure
    .meta(rest('POST', '/models/install', 'Start to download the local models, and turn them on when they work'))
    .input(installInput)
    .output(modelsStatus)
    .mutation(({ ctx, input }) => startInstall(ctx, input)),

  remove: ownerProcedure
    .meta(rest('POST', '/models/remove', 'Delete the local models, or cancel their download'))
    .output(modelsStatus)
    .mutation(({ ctx }) => removeModels(ctx)),

  choose: ownerProcedure
    .meta(rest('POST', '/models/judge', 'Choose the judge'))
    .input(chooseInput)
    .output(modelsStatus)
    .mutation(({ ctx, input }) => chooseJudge(ctx, input)),
});
