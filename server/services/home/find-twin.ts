import { isDeepStrictEqual } from 'node:util';
import type { Listening } from '@/server/rules/access/reach';
import { listServers, type ServerRecord } from '../access/running-servers';
import { homeView } from './schemas';
import type { Workspace } from './workspace';

const ANSWER_MS = 10_000;

/** A running server that has the workspace's home open, takes its token, and agrees with each option that was given. */
export async function findTwin(
  workspace: Workspace,
  asked: Partial<Listening> & { installDir?: string },
): Promise<ServerRecord | undefined> {
  for (const server of listServers(workspace.desk)) {
    const running = { ...server.listening, installDir: server.installDir };
    const agrees = (['host', 'port', 'allowHost', 'installDir'] as const).every(
      (option) => asked[option] === undefined || isDeepStrictEqual(asked[option], running[option]),
    );
    if (agrees && (await askHome(server, workspace.ownerToken)) === workspace.ctx.home.root) return server;
  }
  return undefined;
}

/** Asked and not recorded, since a server can leave the demo, or hang. */
async function askHome({ origin }: ServerRecord, token: string): Promise<string | undefined> {
  try {
    const headers = { Authorization: `Bearer ${token}` };
    const response = await fetch(`${origin}/api/v1/home`, {
      headers,
      redirect: 'error',
      signal: AbortSignal.timeout(ANSWER_MS),
    });
    return homeView.pick({ path: true }).parse(await response.json()).path;
  } catch {
    return undefined;
  }
}
