import { workerData } from 'node:worker_threads';
import { serveParent } from '@/server/system/thread';
import { createContext, type ContextOptions } from '../../context';
import { scopeNamed } from '../scopes';
import type { SliceCall } from './indexer';
import { syncSlice } from './sync-slice';

const ctx = createContext(workerData as ContextOptions);

serveParent(
  ([name, options]: SliceCall) => syncSlice(ctx, scopeNamed(ctx, name), options),
  () => ctx.close(),
);
