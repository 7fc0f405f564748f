import fs from 'node:fs';
import path from 'node:path';
import { orNothing } from '@/server/rules/errors';
import { asList, isRecord } from '@/server/rules/text';
import { inspectProcess, isSameProcess } from '@/server/system/process-info';
import { listOpenFiles, listProcesses } from '@/server/system/process-list';
import type { Profile } from './profiles';
import { stateDbPath } from './state-db/file';
import { asNumber, asText, isoFromSeconds, readStatusRecord } from './status-file';
import { readTerminalSession } from './terminal';

export interface ActiveSession {
  /** The session that Hermes last recorded for it, if any. It may have moved to another since. */
  sessionId?: string;
  /** "cli", "tui", "desktop", "acp", "oneshot" and so on. */
  surface: string;
  pid: number;
  startedAt?: string;
}

const INTERPRETER = /^python[\d.]*$/i;
/** What each launcher or module starts when it is given no subcommand. */
const PROGRAMS = new Map([
  ['hermes', 'cli'],
  ['hermes_cli.main', 'cli'],
  ['tui_gateway.entry', 'tui'],
  ['hermes-acp', 'acp'],
]);
const SUBCOMMANDS = new Map([
  ['chat', 'cli'],
  ['acp', 'acp'],
  ['dashboard', 'desktop'],
  ['serve', 'desktop'],
]);
const ONE_TURN = /^(?:-Q?q|-z|--query|--oneshot)/;
const VALUELESS_FLAG = /^(?:--yolo|--tui|--cli|-w|--worktree|--.*=.*)$/;

export function activeSessionsFile(profile: Profile): string {
  return path.join(profile.path, 'runtime', 'active_sessions.json');
}

/** The live Hermes processes that chat in this profile. None means "none detected". */
export function listActiveSessions(profile: Profile): ActiveSession[] {
  const running = findProcesses(profile);
  // A lease keeps its first id after /new, and calls a one-turn run "cli". So what the process shows comes first.
  const leases = readLeases(profile).flatMap((lease) => {
    const seen = running.find(({ pid }) => pid === lease.pid);
    if (seen?.sessionId || seen?.surface === 'oneshot') return [];
    return { ...lease, startedAt: seen?.startedAt ?? lease.startedAt };
  });
  return [...leases, ...running.filter(({ pid }) => !leases.some((lease) => lease.pid === pid))];
}

/** Hermes keeps these only when `max_concurrent_sessions` is set. */
function readLeases(profile: Profile): ActiveSession[] {
  const entries = asList(readStatusRecord(activeSessionsFile(profile))?.entries);
  return entries.filter(isRecord).flatMap((entry) => {
    const sessionId = asText(entry.session_id);
    const pid = asNumber(entry.pid);
    if (sessionId === undefined || pid === undefined) return [];
    if (!isSameProcess({ pid, startedAt: asNumber(entry.process_start_time) })) return [];
    const startedAt = isoFromSeconds(asNumber(entry.started_at));
    return [{ sessionId, surface: asText(entry.surface) ?? 'unknown', pid, startedAt }];
  });
}

/** A chat keeps its profile's state.db open from its start, which tells it from the chats of other homes. */
function findProcesses(profile: Profile): ActiveSession[] {
  const stateDb = orNothing(() => fs.realpathSync(stateDbPath(profile)));
  if (stateDb === undefined) return [];
  return listProcesses().flatMap(({ pid, argv }) => {
    const surface = surfaceOf(argv);
    const started = surface && inspectProcess(pid)?.startedAt;
    if (!surface || !started) return [];
    const files = listOpenFiles(pid);
    const terminal = [files.get(0), files.get(1)].find((file) => /^\/dev\/(?:pts|tty)/.test(file ?? ''));
    const sessionId = surface === 'cli' && terminal ? readTerminalSession(profile, terminal, started) : undefined;
    if (!sessionId && ![...files.values()].includes(stateDb)) return [];
    return [{ sessionId, surface, pid, startedAt: isoFromSeconds(started) }];
  });
}

/** Undefined for any other program, for the gateway, and for commands such as `hermes sessions list`. */
function surfaceOf(argv: readonly string[]): string | undefined {
  const names = argv.map((word) => path.basename(word));
  const place = INTERPRETER.test(names[0] ?? '') ? names.findIndex((name, at) => at > 0 && !name.startsWith('-')) : 0;
  const surface = PROGRAMS.get(names[place] ?? '');
  if (surface !== 'cli') return surface;
  const args = argv.slice(place + 1);
  if (args.some((word) => ONE_TURN.test(word))) return 'oneshot';
  const isValue = (before = '') => before.startsWith('-') && !VALUELESS_FLAG.test(before);
  return SUBCOMMANDS.get(args.find((word, at) => !word.startsWith('-') && !isValue(args[at - 1])) ?? 'chat');
}
