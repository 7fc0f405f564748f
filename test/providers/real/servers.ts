import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** No telemetry. Whatever Python would still send elsewhere goes to the scripted model as its proxy, which refuses. */
export function sealed(model) {
  return {
    HTTP_PROXY: model.origin,
    HTTPS_PROXY: model.origin,
    NO_PROXY: '127.0.0.1',
    DO_NOT_TRACK: '1',
    MEM0_TELEMETRY: 'false',
    LITELLM_LOCAL_MODEL_COST_MAP: 'True',
    HF_HUB_OFFLINE: '1',
  };
}

export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Runs a program, and waits until the address answers. Gives the function that stops it. */
export async function startServer(command, args, options, address) {
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'], detached: true });
  const exited = once(child, 'exit');
  let log = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => (log += text));
    if (process.env.SERVER_LOGS) stream.pipe(process.stderr);
  }
  while (!(await fetch(address).then(Boolean, () => false))) {
    if (child.exitCode !== null) throw new Error(`${command} ended:\n${log.slice(-4000)}`);
    await sleep(500);
  }
  return async () => {
    if (child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
    await exited;
  };
}
