import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { orNothing } from '@/server/rules/errors';

// Processes and descriptors come and go while we look.

export interface ListedProcess {
  pid: number;
  /** Outside Linux, an argument with a space in it counts as several. */
  argv: string[];
}

/** Every process that we may see. Windows shows none. */
export function listProcesses(): ListedProcess[] {
  if (process.platform === 'win32') return [];
  if (process.platform !== 'linux') {
    const rows = ask('ps', ['-axww', '-o', 'pid=,command=']).map((row) => row.trim().split(/\s+/));
    return rows.map(([pid, ...argv]) => ({ pid: Number(pid), argv }));
  }
  return (orNothing(() => fs.readdirSync('/proc')) ?? [])
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => {
      const commandLine = orNothing(() => fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8')) ?? '';
      return { pid: Number(pid), argv: commandLine.split('\0').filter(Boolean) };
    });
}

/** The real path behind each of a process's descriptors. None for another user's process. */
export function listOpenFiles(pid: number): Map<number, string> {
  if (process.platform !== 'linux') {
    const listing = ask('lsof', ['-nP', '-F', 'fn', '-p', String(pid)]).join('\n');
    return new Map([...listing.matchAll(/^f(\d+)\nn(.*)$/gm)].map(([, fd, file = '']) => [Number(fd), file]));
  }
  const descriptors = orNothing(() => fs.readdirSync(`/proc/${pid}/fd`)) ?? [];
  return new Map(
    descriptors.map((fd) => [Number(fd), orNothing(() => fs.readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? '']),
  );
}

function ask(program: string, args: string[]): string[] {
  const env = { PATH: '/bin:/usr/sbin:/usr/bin', LC_CTYPE: 'UTF-8' } as unknown as NodeJS.ProcessEnv;
  const { stdout, error } = spawnSync(program, args, { encoding: 'utf8', env, timeout: 5000, maxBuffer: 2 ** 24 });
  return error ? [] : stdout.split('\n').filter(Boolean);
}
