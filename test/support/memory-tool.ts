import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { HERMES_PYTHON } from '../../scripts/hermes.mjs';
import type { Sandbox } from './sandbox';

/** Has the real memory tool add entries to MEMORY.md, and returns once the first is saved. `saved` gains each one. */
export async function startMemoryTool(sandbox: Sandbox, count: number, pauseSeconds: number) {
  const args = [path.join(import.meta.dirname, 'memory-tool.py'), String(count), String(pauseSeconds)];
  const env = { ...sandbox.env, HERMES_HOME: sandbox.home } as unknown as NodeJS.ProcessEnv;
  const child = spawn(HERMES_PYTHON, args, { cwd: sandbox.root, env, stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  /** False if it had ended by itself. */
  const stop = async () => {
    const wasRunning = child.kill();
    await closed;
    return wasRunning;
  };
  sandbox.onRemove(stop);
  const saved: string[] = [];
  const lines = createInterface(child.stdout).on('line', (entry) => saved.push(entry));
  await Promise.race([once(lines, 'line'), closed]);
  return { saved, closed, stop };
}
