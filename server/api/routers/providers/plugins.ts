import { readInstall, startInstall } from '@/server/services/providers/plugins/install-job';
import { listPlugins } from '@/server/services/providers/plugins/list-plugins';
import { planInstall } from '@/server/services/providers/plugins/plan-install';
import * as schemas from '@/server/services/providers/plugins/schemas';
import { profileInput } from '@/server/services/schemas';
import { call, GET, POST, router } from '../../trpc';

export const pluginsRouter = router({
  list: GET('/profiles/{profile}/plugins', 'List the memory plugins')
    .input(profileInput)
    .output(schemas.pluginList)
    .query(call(listPlugins)),

  plan: GET('/profiles/{profile}/plugins/{name}', "Read a plugin's catalog entry and disclosure")
    .input(schemas.pluginInput)
    .output(schemas.installPlan)
    .query(call(planInstall)),

  install: POST('/profiles/{profile}/plugins/{name}/install', 'Start installing a plugin through Hermes')
    .input(schemas.installInput)
    .output(schemas.installProgress)
    .mutation(call(startInstall)),

  progress: GET('/profiles/{profile}/plugin-install', "Read the latest install's output and result")
    .input(profileInput)
    .output(schemas.installProgress)
    .query(call(readInstall)),
});
