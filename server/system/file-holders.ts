import fs from 'node:fs';
import { listOpenFiles, listProcesses } from './process-list';
import { runProcess } from './run-process';

/** The processes that have a file open, as far as we may see them. Windows refuses to replace such a file by itself. */
export async function listFileHolders(realFile: string): Promise<number[]> {
  if (process.platform === 'win32' || !fs.existsSync(realFile)) return [];
  if (process.platform !== 'linux') {
    const options = { env: { PATH: '/usr/sbin:/usr/bin' }, timeoutMs: 30_000 };
    const { stdout } = await runProcess('lsof', ['-t', '--', realFile], options);
    return stdout.split('\n').filter(Boolean).map(Number);
  }
  return listProcesses()
    .map(({ pid }) => pid)
    .filter((pid) => [...listOpenFiles(pid).values()].includes(realFile));
}
