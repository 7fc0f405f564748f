import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { errnoOf } from './fs-errors';
import { windowsStartTime } from './windows-process';

/** Linux reports process times in these units on every architecture that Node runs on. */
const TICKS_PER_SECOND = 100;

export interface ProcessInfo {
  pid: number;
  /** Epoch seconds. Absent where the system does not say. */
  startedAt?: number;
  /** Clock ticks from boot to the start. Linux only. */
  startTicks?: number;
  commandLine?: string;
}

/** What the system knows of a live process, or undefined if there is none. A zombie has ended. */
export function inspectProcess(pid: number): ProcessInfo | undefined {
  if (!Number.isSafeInteger(pid) || pid <= 0) return undefined;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errnoOf(error) !== 'EPERM') return undefined;
  }
  try {
    if (process.platform === 'win32') return { pid, startedAt: windowsStartTime(pid) };
    return process.platform === 'linux' ? readProc(pid) : askPs(pid);
  } catch {
    // Another user's process can be hidden from us, and is alive all the same.
    return { pid };
  }
}

/** Whether this is still the process that started then, and not a later one with its pid. */
export function isSameProcess({ pid, startedAt, startTicks }: ProcessInfo): boolean {
  const live = inspectProcess(pid);
  if (!live) return false;
  // Ticks stay put when the clock is set, which moves the date that Linux gives for the start.
  if (startTicks !== undefined && live.startTicks !== undefined) return startTicks === live.startTicks;
  return startedAt === undefined || live.startedAt === undefined || Math.abs(live.startedAt - startedAt) <= 2;
}

function readProc(pid: number): ProcessInfo | undefined {
  const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
  // The second field is the program's name in brackets, and may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (fields[0] === 'Z' || fields[0] === 'X') return undefined;
  const startTicks = Number(fields[19]);
  const bootedAt = Number(/^btime (\d+)/m.exec(fs.readFileSync('/proc/stat', 'utf8'))?.[1]);
  return {
    pid,
    startTicks,
    startedAt: bootedAt ? bootedAt + startTicks / TICKS_PER_SECOND : undefined,
    commandLine: fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim(),
  };
}

function askPs(pid: number): ProcessInfo | undefined {
  const env = { LC_ALL: 'C', TZ: 'UTC' } as unknown as NodeJS.ProcessEnv;
  const row = execFileSync('/bin/ps', ['-o', 'stat=,lstart=,command=', '-p', String(pid)], { encoding: 'utf8', env });
  const [, state, started, commandLine] = /^\s*(\S+)\s+(.+? \d{4})\s+(.*)/.exec(row) ?? [];
  if (state?.startsWith('Z')) return undefined;
  return { pid, startedAt: Date.parse(`${started} UTC`) / 1000 || undefined, commandLine };
}
