// The process that carries out one piece of long work. If the server stops, it finishes by itself.
import { once } from 'node:events';
import { toProblem } from '@/server/rules/errors';
import { createContext } from '../context';
import { eraseText } from '../erase/erase-text';
import { bringBackProfile } from '../install/restore-points/bring-back';
import { createPoint } from '../install/restore-points/create-point';
import { restoreFile } from '../install/restore-points/restore-file';
import { exportHome } from '../install/uninstall/export-home';
import type { Order, Report } from './jobs';

/** The services that a job can run in a process of its own. */
const WORK = { eraseText, createPoint, restoreFile, bringBackProfile, exportHome };

export type Work = typeof WORK;

function send(report: Report): Promise<unknown> {
  return new Promise((resolve) => process.send?.(report, resolve));
}

// Ctrl-C reaches the whole group, and is for whoever started the job to answer.
process.on('SIGINT', () => undefined);
const [{ name, input, ...site }] = (await once(process, 'message')) as [Order];
const ctx = createContext({ ...site, env: process.env, onProgress: (progress) => void send({ progress }) });
try {
  await send({ result: await WORK[name](ctx, input as never) });
} catch (error) {
  await send({ problem: toProblem(error) });
} finally {
  await ctx.close();
  if (process.connected) process.disconnect();
}
