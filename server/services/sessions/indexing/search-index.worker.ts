import { parentPort, workerData } from 'node:worker_threads';
import { toProblem } from '@/server/rules/errors';
import { createContext } from '../../context';
import { scopeOf } from '../scopes';
import { SOURCES } from '../sources';
import { syncSlice } from './sync-slice';
import type { WorkerData, WorkerReply, WorkerRequest } from './worker-client';

const ctx = createContext(workerData as WorkerData);

async function answer({ profile, store, options }: WorkerRequest): Promise<WorkerReply> {
  try {
    const source = SOURCES.find(({ name }) => name === store);
    if (!source) throw new Error(`There is no store of conversations called '${store}'.`);
    return { result: await syncSlice(ctx, scopeOf(ctx, profile, source), options) };
  } catch (error) {
    return { problem: toProblem(error) };
  }
}

parentPort?.on('message', (request: WorkerRequest | 'stop') => {
  if (request === 'stop') void ctx.close().finally(() => parentPort?.close());
  else void answer(request).then((reply) => parentPort?.postMessage(reply));
});
