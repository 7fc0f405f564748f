import { chooseJudge, readModelsStatus, removeModels, startInstall } from '@/server/services/meaning/manage-models';
import { chooseInput, installInput, modelsStatus, statusInput } from '@/server/services/meaning/schemas';
import { call, GET, POST, router } from '../trpc';

export const modelsRouter = router({
  status: GET('/models', 'Say which judge is turned on, and how an install is going')
    .input(statusInput)
    .output(modelsStatus)
    .query(call(readModelsStatus)),

  install: POST('/models/install', 'Start to download the local models, and turn them on when they work')
    .input(installInput)
    .output(modelsStatus)
    .mutation(call(startInstall)),

  remove: POST('/models/remove', 'Delete the local models, or cancel their download')
    .output(modelsStatus)
    .mutation(call(removeModels)),

  choose: POST('/models/judge', 'Choose the judge').input(chooseInput).output(modelsStatus).mutation(call(chooseJudge)),
});
