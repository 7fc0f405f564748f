import fs from 'node:fs';
import { runProcess } from './run-process';

/** The processes that have a file open, as far as we may see them. Windows refuses to replace such a file by itself. */
export async function listFileHolders(realFile: string): Promise<number[]> {
  if (process.platform === 'win32' || !fs.existsSync(realFile)) return [];
  if (process.platform !== 'linux') {
    const { stdout } = await runProcess('lsof', ['-t', '--', realFile], {
      env: { PATH: '/usr/sbin:/usr/bin' },
      timeoutMs: 30_000,
    });
    return stdout.split('\n').filter(Boolean).map(Number);
  }
  return fs
    .readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && holds(name, realFile))
    .map(Number);
}

function holds(pid: string, file: string): boolean {
  const descriptors = orNothing(() => fs.readdirSync(`/proc/${pid}/fd`)) ?? [];
  return descriptors.some((descriptor) => orNothing(() => fs.readlinkSync(`/proc/${pid}/fd/${descriptor}`)) === file);
}

/** Processes and descriptors come and go while we look. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
