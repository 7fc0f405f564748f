import fs from 'node:fs';
import path from 'node:path';
import { orNothing } from '@/server/rules/errors';
import { asList, asRecord, isRecord } from '@/server/rules/text';
import { inspectProcess, type ProcessInfo } from '@/server/system/process-info';
import type { Home } from './home';
import { DEFAULT_PROFILE, findProfile, listProfiles, type Profile } from './profiles';
import { asNumber, asText, isoFromSeconds, readStatusJson, readStatusRecord } from './status-file';

// Nothing here touches gateway.lock: a gateway that started while we probed it would fail.

const ENDED_STATES = ['stopped', 'startup_failed'];
/** Three missed beats. */
const HEARTBEAT_MAX_AGE_MS = 90_000;
const CLOCK_SLACK_SECONDS = 2;

export interface Gateway {
  /** The profile whose folder holds its files. */
  owner: string;
  /** Every profile that it serves, the owner first. */
  profiles: string[];
  pid: number;
  /** With `heartbeat` it runs where we cannot see it, such as in a container, and its pid means nothing here. */
  evidence: 'process' | 'heartbeat';
  /** The process is certainly this gateway, so it is safe to signal. */
  verified: boolean;
  /** "starting", "running", "degraded" or "draining". */
  state: string;
  startedAt?: string;
  /** The commit that it runs. Only newer releases say. */
  codeSha?: string;
  /** A name is "telegram", or "work:telegram" on a shared gateway. */
  platforms: { name: string; state: string }[];
}

/** The gateway that serves a profile, if one is detected. It is `shared` when it is the root's. */
export function findGateway(home: Home, profile: Profile, now: Date): (Gateway & { shared: boolean }) | undefined {
  const own = readGateway(profile, now);
  if (own) return { ...own, shared: false };
  const root = profile.name === DEFAULT_PROFILE ? undefined : findProfile(home, DEFAULT_PROFILE);
  const shared = root && readGateway(root, now);
  return shared?.profiles.includes(profile.name) ? { ...shared, shared: true } : undefined;
}

/** Each live gateway of a home, once. */
export function listGateways(home: Home, now: Date): Gateway[] {
  const all = listProfiles(home).flatMap((profile) => readGateway(profile, now) ?? []);
  const isRepeat = (gateway: Gateway, index: number) =>
    gateway.evidence === 'process' && all.slice(0, index).some((earlier) => earlier.pid === gateway.pid);
  return all.filter((gateway, index) => !isRepeat(gateway, index));
}

/** The files that change when a gateway starts or stops, for a `Watch`. */
export function gatewayFiles(profile: Pick<Profile, 'path'>): [pidFile: string, stateFile: string] {
  return [path.join(profile.path, 'gateway.pid'), path.join(profile.path, 'gateway_state.json')];
}

function readGateway(profile: Profile, now: Date): Gateway | undefined {
  const [pidFile, stateFile] = gatewayFiles(profile);
  const stored = readStatusJson(pidFile);
  const claim = isRecord(stored) ? stored : { pid: stored };
  const status = readStatusRecord(stateFile) ?? {};
  const ended = ENDED_STATES.includes(asText(status.gateway_state) ?? '');
  const namedHome = asText(claim.hermes_home) ?? asText(status.hermes_home);
  const seenHome = namedHome && orNothing(() => fs.realpathSync(namedHome));
  // A copy of a home carries the original's files, and that gateway is not this home's.
  if (seenHome && seenHome !== profile.path) return undefined;

  const live = liveProcess(claim, pidFile) ?? (ended ? undefined : liveProcess(status, stateFile));
  if (live) {
    const startedAt = isoFromSeconds(live.startedAt);
    const verified = live.verified && (!namedHome || seenHome !== undefined);
    return { ...describe(profile, live.pid, status), evidence: 'process', verified, startedAt };
  }
  const pid = ended || seenHome ? undefined : beatingPid(profile, now);
  return pid === undefined ? undefined : { ...describe(profile, pid, status), evidence: 'heartbeat', verified: false };
}

function describe(profile: Profile, pid: number, stored: Record<string, unknown>) {
  // The state file outlives its gateway, so it may be a predecessor's.
  const status = stored.pid === undefined || stored.pid === pid ? stored : {};
  const served = asList(status.served_profiles).flatMap((name) => asText(name) ?? []);
  const platforms = Object.entries(asRecord(status.platforms));
  return {
    owner: profile.name,
    profiles: [...new Set([profile.name, ...served])],
    pid,
    state: asText(status.gateway_state) ?? 'running',
    codeSha: asText(status.code_sha),
    platforms: platforms.map(([name, value]) => ({ name, state: asText(asRecord(value).state) ?? 'unknown' })),
  };
}

function liveProcess(record: Record<string, unknown>, file: string): (ProcessInfo & { verified: boolean }) | undefined {
  const live = inspectProcess(asNumber(record.pid) ?? 0);
  if (!live) return undefined;
  const sameStart = startMatches(asNumber(record.start_time), live);
  if (sameStart !== undefined) return sameStart ? { ...live, verified: true } : undefined;
  // With no start time on record: a process younger than the file cannot have written it.
  const writtenAt = (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) / 1000;
  if ((live.startedAt ?? 0) > writtenAt + CLOCK_SLACK_SECONDS) return undefined;
  return { ...live, verified: /gateway/i.test(live.commandLine ?? '') };
}

/** Hermes records clock ticks on Linux, and hundredths of an epoch second elsewhere. */
function startMatches(recorded: number | undefined, live: ProcessInfo): boolean | undefined {
  if (recorded === undefined) return undefined;
  if (live.startTicks !== undefined) return live.startTicks === recorded;
  return live.startedAt === undefined ? undefined : Math.abs(live.startedAt - recorded / 100) <= CLOCK_SLACK_SECONDS;
}

function beatingPid(profile: Profile, now: Date): number | undefined {
  const beat = readStatusRecord(path.join(profile.path, 'state', 'gateway.heartbeat'));
  const at = Date.parse(asText(beat?.updated_at) ?? isoFromSeconds(asNumber(beat?.updated_at)) ?? '');
  return Math.abs(now.getTime() - at) <= HEARTBEAT_MAX_AGE_MS ? asNumber(beat?.pid) : undefined;
}
