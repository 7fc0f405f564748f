import { setFlagsFromString } from 'node:v8';

const CHECK_MS = 2000;
/** Counted over every thread, so that a worker's job is work too. */
const QUIET_CPU_MS = 100;

/**
 * For a process that runs for months beside the agent. Left to itself, V8 lets garbage pile up to several times the
 * live heap, and keeps it for minutes after the work is done. With --optimize-for-size it gives that back within
 * seconds, in small steps. The flag can slow a long search by half, so it is set only while the process is quiet.
 */
export function keepMemorySmall(): void {
  setFlagsFromString('--heap-growing-percent=25');
  let cpuBefore = process.cpuUsage();
  setInterval(() => {
    const { user, system } = process.cpuUsage(cpuBefore);
    cpuBefore = process.cpuUsage();
    const isQuiet = (user + system) / 1000 < QUIET_CPU_MS;
    setFlagsFromString(isQuiet ? '--optimize-for-size' : '--no-optimize-for-size');
  }, CHECK_MS).unref();
}
