import { z } from 'zod';
import { packageVersion } from '@/server/system/package-root';
import { agentsRouter } from './routers/agents/agents';
import { doctorRouter } from './routers/doctor';
import { historyRouter } from './routers/memory/history';
import { homeRouter } from './routers/home';
import { memoryRouter } from './routers/memory/memory';
import { pendingRouter } from './routers/pending';
import { profilesRouter } from './routers/profiles';
import { providersRouter } from './routers/providers/providers';
import { sessionsRouter } from './routers/sessions/sessions';
import { settingsRouter } from './routers/settings';
import { updateRouter } from './routers/install/update';
import { publicProcedure, rest, router } from './trpc';

const version = packageVersion();

export const appRouter = router({
  health: publicProcedure
    .meta(rest('GET', '/health', 'Check that the server is up'))
    .output(z.object({ status: z.literal('ok'), version: z.string() }))
    .query(() => ({ status: 'ok' as const, version })),
  home: homeRouter,
  profiles: profilesRouter,
  memory: memoryRouter,
  history: historyRouter,
  pending: pendingRouter,
  settings: settingsRouter,
  sessions: sessionsRouter,
  doctor: doctorRouter,
  agents: agentsRouter,
  providers: providersRouter,
  update: updateRouter,
});
