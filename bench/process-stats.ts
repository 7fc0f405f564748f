import fs from 'node:fs';

const TICK_MS = 10;

/** A live process's resident memory, open files and CPU time, from Linux's /proc. */
export function processStats(pid: number | undefined): {
  megabytes: number;
  peakMegabytes: number;
  openFiles: number;
  cpuMs: number;
} {
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (field: RegExp) => Math.round((Number(field.exec(status)?.[1]) * 1024) / 1e6);
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)?.split(' ') ?? [];
  return {
    megabytes: megabytes(/VmRSS:\s+(\d+)/),
    peakMegabytes: megabytes(/VmHWM:\s+(\d+)/),
    openFiles: fs.readdirSync(`/proc/${pid}/fd`).length,
    cpuMs: (Number(fields[11]) + Number(fields[12])) * TICK_MS,
  };
}

export function mainThreadCpuMs(pid: number | undefined): number {
  return Number.parseInt(fs.readFileSync(`/proc/${pid}/task/${pid}/schedstat`, 'utf8')) / 1e6;
}
