import { serviceStatus } from '@/server/services/service/schemas';
import { inspectService, installService, uninstallService } from '@/server/services/service/service';
import { GET, POST, router } from '../trpc';

export const serviceRouter = router({
  status: GET('/service', 'Say whether memdesk runs as a service')
    .output(serviceStatus)
    .query(({ ctx }) => inspectService(ctx.workspace.desk)),

  install: POST('/service/install', "Install a service with this server's options, to take over when it stops")
    .output(serviceStatus)
    .mutation(({ ctx: { workspace, home } }) => installService(workspace.desk, home, workspace.listening)),

  uninstall: POST('/service/uninstall', 'Stop and remove the service')
    .output(serviceStatus)
    .mutation(({ ctx }) => uninstallService(ctx.workspace.desk, { demo: ctx.home.source === 'demo' })),
});
