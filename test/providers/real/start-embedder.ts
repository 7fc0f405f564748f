import path from 'node:path';
import { installed } from '../../support/outside-tools';
import { freePort, startServer } from './servers';

export default async function setup({ provide }) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/v1`;
  provide('embedder', url);
  const args = [path.join(import.meta.dirname, 'embedder.py'), port];
  const env = { ...process.env, HF_HUB_DISABLE_TELEMETRY: '1' };
  return startServer(installed('hindsight/bin/python'), args, { env }, url);
}
