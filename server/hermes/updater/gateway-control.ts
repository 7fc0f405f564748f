import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { maskSecrets } from '@/server/rules/mask-secrets';
import { withFileErrors } from '@/server/system/fs-errors';
import { inspectProcess, isSameProcess } from '@/server/system/process-info';
import { spawnerFor } from '@/server/system/run-process';
import { ensureDirectory } from '@/server/system/write-file';
import { findGateway, type Gateway } from '../gateway';
import { findProfile } from '../profiles';
import type { Toolbox } from './toolbox';

const POLL_MS = 100;
/** Hermes lets a gateway finish its turn for half an hour. */
const DRAIN_MS = 32 * 60_000;
/** How long a service manager may take to bring a gateway back. */
const RETURN_MS = 45_000;
/** How long a gateway that was told to restart may show no sign of it. */
const REACTION_MS = 3000;
/** A gateway that cannot load its code dies soon after it has written its pid. */
const SETTLE_MS = 500;
const STOP_MS = 30_000;
const LOG_TAIL_BYTES = 16_384;

/** A gateway as it was before the code changed. */
export interface KnownGateway {
  profile: string;
  pid: number;
  codeSha?: string;
}

export type Proof = { state: 'fresh'; pid: number; codeSha?: string } | { state: 'stale' | 'down' };
type Asking = 'running' | 'done' | 'failed';

const DOWN: Proof = { state: 'down' };

/** Whether a gateway has restarted, and runs `commit` by its own word where it gives one. */
export function proveGateway(tools: Toolbox, before: KnownGateway, commit: string): Proof {
  const gateway = lookUp(tools, before);
  if (!gateway) return DOWN;
  const { pid, codeSha, state } = gateway;
  const hasRestarted = pid !== before.pid || codeSha !== before.codeSha;
  const isFresh = hasRestarted && commit.startsWith(codeSha ?? '');
  if (!isFresh || state === 'draining') return { state: 'stale' };
  return state === 'starting' ? DOWN : { state: 'fresh', pid, codeSha };
}

/** Waits for a restart that is under way. `asking` tells how the command that asked for it is doing. */
export async function awaitGateway(tools: Toolbox, before: KnownGateway, commit: string, asking?: () => Asking) {
  const start = performance.now();
  let lastSign = start;
  for (; ; await sleep(POLL_MS)) {
    let proof = proveGateway(tools, before, commit);
    if (proof.state === 'fresh') {
      await sleep(SETTLE_MS);
      proof = proveGateway(tools, before, commit);
      if (proof.state === 'fresh') return proof;
    }
    const now = performance.now();
    if (asking?.() === 'running' || lookUp(tools, before)?.state === 'draining') lastSign = now;
    const patience = proof.state === 'down' && asking?.() !== 'failed' ? RETURN_MS : REACTION_MS;
    if (now - lastSign > patience || now - start > DRAIN_MS) return proof;
  }
}

/**
 * Where no service manages it, `hermes gateway restart` becomes the gateway and never returns. So it is
 * started on its own, with its output in the profile's log folder, and judged by the gateway's files.
 */
export async function restartGateway(tools: Toolbox, launcher: string, before: KnownGateway, commit: string) {
  const profile = findProfile(tools.home, before.profile);
  if (!profile) return DOWN;
  const log = path.join(profile.path, 'logs', 'gateway-restart.log');
  ensureDirectory(path.dirname(log));
  const output = withFileErrors(log, () => fs.openSync(log, 'a+', 0o600));
  try {
    const offset = fs.fstatSync(output).size;
    const call = tools.aimAt(profile.name, ['gateway', 'restart']);
    const env = tools.environment({ ...call.env, HERMES_NONINTERACTIVE: undefined }) as NodeJS.ProcessEnv;
    tools.log(`$ hermes gateway restart  (${profile.name})`);
    const spawn = await spawnerFor(launcher);
    const child = spawn(launcher, call.args, {
      cwd: profile.path,
      env,
      detached: true,
      windowsHide: true,
      stdio: ['ignore', output, output],
    });
    let status: Asking = 'running';
    child.once('error', () => (status = 'failed'));
    child.once('exit', (code) => (status = code === 0 ? 'done' : 'failed'));
    child.unref();
    const proof = await awaitGateway(tools, before, commit, () => status);
    const tail = Buffer.alloc(LOG_TAIL_BYTES);
    const printed = tail.toString('utf8', 0, fs.readSync(output, tail, 0, tail.length, offset));
    for (const line of printed.split(/\r?\n/).filter(Boolean)) tools.log(maskSecrets(line, tools.secrets));
    return proof;
  } finally {
    fs.closeSync(output);
  }
}

/** Through Hermes if it still runs, since a service manager would undo a signal. Otherwise by signal. */
export async function stopGateway(tools: Toolbox, launcher: string | undefined, gateway: Gateway): Promise<void> {
  const target = gateway.evidence === 'process' ? inspectProcess(gateway.pid) : undefined;
  if (!target) return;
  if (launcher) await tools.runHermes(launcher, gateway.owner, ['gateway', 'stop'], { minutes: 2 });
  for (const signal of gateway.verified ? (['SIGTERM', 'SIGKILL'] as const) : []) {
    if (!isSameProcess(target)) break;
    tools.log(`Sending ${signal} to the gateway of ${gateway.owner} (pid ${target.pid})`);
    try {
      process.kill(target.pid, signal);
    } catch {
      // It has ended, or belongs to another user. Whoever needs it stopped checks again.
      return;
    }
    const deadline = performance.now() + STOP_MS;
    while (isSameProcess(target) && performance.now() < deadline) await sleep(POLL_MS);
  }
}

function lookUp({ home }: Toolbox, { profile }: KnownGateway): Gateway | undefined {
  const found = findProfile(home, profile);
  return found && findGateway(home, found, new Date());
}
