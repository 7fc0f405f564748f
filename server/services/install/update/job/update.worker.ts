// The detached process that carries out one run. It outlives the tab, the server or the command that started it.
import { text } from 'node:stream/consumers';
import { createContext } from '../../../context';
import type { Handover } from '../start-run';
import { runJob } from './run-job';

const input = await text(process.stdin);
if (input !== '') {
  const { id, home, dataDirectory } = JSON.parse(input) as Handover;
  const ctx = createContext({ home, dataDirectory, env: process.env });
  try {
    await runJob(ctx, id);
  } finally {
    await ctx.close();
  }
}
