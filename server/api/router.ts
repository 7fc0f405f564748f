import { z } from 'zod';
import { packageVersion } from '@/server/system/package-root';
import { browsersRouter } from './routers/access';
import { agentsRouter } from './routers/agents';
import { checkupRouter, roomRouter } from './routers/checkup';
import { doctorRouter } from './routers/doctor';
import { eraseRouter } from './routers/erase';
import { homeRouter, learningRouter, overviewRouter } from './routers/home';
import { updateRouter } from './routers/install/update';
import { jobsRouter } from './routers/jobs';
import { modelsRouter } from './routers/meaning';
import { historyRouter } from './routers/memory/history';
import { memoryRouter } from './routers/memory/memory';
import { notificationsRouter } from './routers/notifications';
import { pendingRouter } from './routers/pending';
import { profilesRouter } from './routers/profiles';
import { providersRouter } from './routers/providers/providers';
import { serviceRouter } from './routers/service';
import { agentSessionsRouter } from './routers/sessions/recorded';
import { sessionsRouter } from './routers/sessions/sessions';
import { settingsRouter } from './routers/settings';
import { skillsRouter } from './routers/skills';
import { forAnyone, mergeRouters, router } from './trpc';

const version = packageVersion();

/** These keys make up OpenAPI's operation ids, which are released. So some hold a second feature's procedures. */
export const appRouter = router({
  health: forAnyone
    .GET('/health', 'Check that the server is up')
    .output(z.object({ status: z.literal('ok'), version: z.string() }))
    .query(() => ({ status: 'ok' as const, version })),
  home: homeRouter,
  profiles: mergeRouters(profilesRouter, overviewRouter),
  memory: memoryRouter,
  history: mergeRouters(historyRouter, eraseRouter),
  pending: pendingRouter,
  skills: skillsRouter,
  learning: learningRouter,
  settings: settingsRouter,
  sessions: sessionsRouter,
  doctor: mergeRouters(doctorRouter, roomRouter),
  checkup: checkupRouter,
  models: modelsRouter,
  agents: mergeRouters(agentsRouter, router({ sessions: agentSessionsRouter })),
  providers: providersRouter,
  update: updateRouter,
  browsers: browsersRouter,
  service: serviceRouter,
  jobs: jobsRouter,
  notifications: notificationsRouter,
});
