import { toSeconds } from '@/server/rules/sessions/decode';
import type { OpenSession, StoredSession } from '@/server/rules/sessions/stored';
import { unwrap } from '@/server/rules/sessions/unwrap';
import { listActiveSessions, type ActiveSession } from '../active-sessions';
import { findGateway } from '../gateway';
import type { Home } from '../home';
import type { Profile } from '../profiles';
import { readTypedLines } from '../terminal';
import type { StateDb } from './connection';
import { messageQueries } from './messages';
import { readGatewayRoutes } from './routes';
import { readSessions } from './sessions';

type HeldSession = Omit<OpenSession, 'prompt'>;

/** An API client never says that it has finished, and most single exchanges are all that it wanted. */
const API_IDLE_SECONDS = { oneExchange: 3600, longer: 86_400 };
/** A one-turn chat that is resumed at a terminal keeps its source. */
const TERMINAL_SOURCES = ['cli', 'oneshot'];
/** The sources of the chats that a process may hold several of. */
const SERVED_SOURCES = new Map([
  ['tui', ['tui']],
  ['desktop', ['desktop', 'tui']],
  ['acp', ['acp']],
]);

/** A null `ended_at` proves nothing: a one-turn chat, or one that crashed, keeps it for ever. */
export async function readHeldSessions(
  state: StateDb,
  profile: Profile,
  home: Home,
  now: Date,
  activeSince: (seconds: number) => Promise<string[]>,
): Promise<HeldSession[]> {
  const gateway = findGateway(home, profile, now);
  const routes = await readGatewayRoutes(state, profile);
  const held = routes.map((route): HeldSession => ({ ...route, heldBy: 'gateway' }));
  const processes = listActiveSessions(profile).filter(
    ({ pid, surface }) => pid !== gateway?.pid && surface !== 'oneshot',
  );
  if (!gateway && processes.length === 0) return held;

  const earliest = Math.min(now.getTime() / 1000 - API_IDLE_SECONDS.longer, ...processes.map(startOf));
  const candidates = [...processes.flatMap(({ sessionId }) => sessionId ?? []), ...(await activeSince(earliest))];
  const unended = (await readSessions(state, candidates))
    .filter(({ endedAt }) => endedAt === null)
    .sort((a, b) => (b.lastActiveAt ?? 0) - (a.lastActiveAt ?? 0));
  const free = () => unended.filter(({ id }) => !held.some(({ sessionId }) => sessionId === id));
  const isNamed = ({ sessionId }: ActiveSession) => unended.some(({ id }) => id === sessionId);
  for (const { sessionId = '', pid } of processes.filter(isNamed)) held.push({ sessionId, heldBy: 'process', pid });

  // The youngest process has the fewest sessions to choose from, so it chooses first.
  for (const active of processes.filter((each) => !isNamed(each)).sort((a, b) => startOf(b) - startOf(a))) {
    const since = free().filter(({ lastActiveAt }) => (lastActiveAt ?? 0) >= startOf(active));
    const own =
      active.surface === 'cli'
        ? await findTypedInto(state, profile, since, startOf(active))
        : since.filter(({ source }) => SERVED_SOURCES.get(active.surface)?.includes(source));
    for (const { id } of own) held.push({ sessionId: id, heldBy: 'process', guessed: true, pid: active.pid });
  }

  const served = gateway ? free().filter((session) => isRecentApiChat(session, now)) : [];
  return [...held, ...served.map(({ id }): HeldSession => ({ sessionId: id, heldBy: 'gateway', guessed: true }))];
}

/** The latest session that somebody typed into, as nobody does in a one-turn chat, or that `/new` has just made. */
async function findTypedInto(state: StateDb, profile: Profile, sessions: StoredSession[], since: number) {
  const typed = new Set(readTypedLines(profile).flatMap(({ line, at }) => (at >= since ? [line] : [])));
  if (typed.size === 0) return [];
  for (const session of sessions.filter(({ source }) => TERMINAL_SOURCES.includes(source))) {
    const said = (await messageQueries(state).messages(session.id, { spokenOnly: true })).filter(
      ({ role }) => role === 'user',
    );
    const lines = said.map(({ content }) => unwrap('user', content).text.trim().split('\n', 1).join().trim());
    if (lines.length === 0 || lines.some((line) => typed.has(line))) return [session];
  }
  return [];
}

function isRecentApiChat({ source, lastActiveAt, messageCount }: StoredSession, now: Date): boolean {
  const idle = now.getTime() / 1000 - (lastActiveAt ?? 0);
  return source === 'api_server' && idle < API_IDLE_SECONDS[messageCount > 2 ? 'longer' : 'oneExchange'];
}

function startOf({ startedAt }: ActiveSession): number {
  return toSeconds(startedAt) ?? Number.MAX_SAFE_INTEGER;
}
