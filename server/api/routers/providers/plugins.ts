import { readInstall, startInstall } from '@/server/services/providers/plugins/install-job';
import { listPlugins } from '@/server/services/providers/plugins/list-plugins';
import { planInstall } from '@/server/services/providers/plugins/plan-install';
import {
  installInput,
  installPlan,
  installProgress,
  pluginInput,
  pluginList,
} from '@/server/services/providers/plugins/schemas';
import { profileInput } from '@/server/services/schemas';
import { ownerProcedure, rest, router } from '../../trpc';

export const pluginsRouter = router({
  list: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/plugins', 'List the memory plugins'))
    .input(profileInput)
    .output(pluginList)
    .query(({ ctx, input }) => listPlugins(ctx, input)),

  plan: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/plugins/{name}', "Read a plugin's catalog entry and disclosure"))
    .input(pluginInput)
    .output(installPlan)
    .query(({ ctx, input }) => planInstall(ctx, input)),

  install: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/plugins/{name}/install', 'Start installing a plugin through Hermes'))
    .input(installInput)
    .output(installProgress)
    .mutation(({ ctx, input }) => startInstall(ctx, input)),

  progress: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/plugin-install', "Read the latest install's output and result"))
    .input(profileInput)
    .output(installProgress)
    .query(({ ctx, input }) => readInstall(ctx, input)),
});
