import { subscribe } from 'node:diagnostics_channel';
import { setFlagsFromString } from 'node:v8';

const CHECK_MS = 2000;
/** Counted over every thread, so that a worker's job is work too. */
const QUIET_CPU_MS = 100;

/**
 * For a process that runs for months beside the agent. Left to itself, V8 lets garbage pile up to several times the
 * live heap, and keeps it for minutes after the work is done. With --optimize-for-size it gives that back within
 * seconds, in small steps. The flag can slow a long search by half, so a request or any other work clears it.
 */
export function keepMemorySmall(): void {
  setFlagsFromString('--heap-growing-percent=25');
  let [cpuBefore, wasAsked] = [process.cpuUsage(), false];
  subscribe('http.server.request.start', () => {
    wasAsked = true;
    favourSize(false);
  });
  setInterval(() => {
    const { user, system } = process.cpuUsage(cpuBefore);
    favourSize(!wasAsked && (user + system) / 1000 < QUIET_CPU_MS);
    [cpuBefore, wasAsked] = [process.cpuUsage(), false];
  }, CHECK_MS).unref();
}

function favourSize(isOn: boolean): void {
  setFlagsFromString(isOn ? '--optimize-for-size' : '--no-optimize-for-size');
}
