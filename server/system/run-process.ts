import { spawn, spawnSync, type ChildProcessWithoutNullStreams as Child } from 'node:child_process';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { maskSecrets } from '@/server/rules/mask-secrets';
import { truncate } from '@/server/rules/text';
import type { Environment } from './environment';
import { errnoOf } from './fs-errors';

const KEPT_LINES = 200;
const MAX_LINE_CHARS = 2000;
const MAX_STDOUT_BYTES = 16 * 1024 * 1024;
const KILL_GRACE_MS = 3000;
/** A daemon that the child started may keep its pipes open for good. */
const DRAIN_MS = 500;

export interface RunOptions {
  /** The child's whole environment. */
  env: Environment;
  timeoutMs: number;
  cwd?: string;
  /** Standard input. Without it the input is closed, so a prompt cannot wait. */
  input?: string;
  /** Values to mask, besides whatever looks like a secret. */
  secrets?: readonly string[];
  /** Each line of both streams as it comes, masked and without colour codes. */
  onLine?: (line: string) => void;
  onSpawn?: (pid: number) => void;
}

export interface RunResult {
  ok: boolean;
  /** Null when it was killed or never started. */
  code: number | null;
  timedOut: boolean;
  /** Why it could not be started, such as "ENOENT". */
  spawnError?: string;
  /** The last lines of both streams, masked. */
  lines: string[];
  /** Standard output as it was, for parsing. It is not masked, so never show it. */
  stdout: string;
}

/** Node starts no batch file without a shell, and cross-spawn quotes the arguments for that shell. */
export async function spawnerFor(command: string): Promise<typeof spawn> {
  const isBatchFile = process.platform === 'win32' && /\.(cmd|bat)$/i.test(command);
  return isBatchFile ? ((await import('cross-spawn')).default as typeof spawn) : spawn;
}

/** Runs a program with no shell and no terminal. A time-out ends its children too. It never rejects for a failed run. */
export async function runProcess(command: string, args: readonly string[], options: RunOptions): Promise<RunResult> {
  const start = await spawnerFor(command);
  let child: Child;
  try {
    child = start(command, args, {
      cwd: options.cwd,
      env: options.env as NodeJS.ProcessEnv,
      // Its own session has no terminal for ssh or git to ask at, and is one group to kill.
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
  } catch (error) {
    // An argument that cannot be passed on: too long for the system, or with a line break for a batch file.
    const spawnError = errnoOf(error) ?? (error as Error).message;
    return { ok: false, code: null, timedOut: false, spawnError, lines: [], stdout: '' };
  }
  return follow(child, options);
}

function follow(child: Child, options: RunOptions): Promise<RunResult> {
  return new Promise((resolve) => {
    const lines: string[] = [];
    const chunks: Buffer[] = [];
    const timers: NodeJS.Timeout[] = [];
    let size = 0;
    let timedOut = false;

    function takeLine(raw: string): void {
      const line = truncate(maskSecrets(stripVTControlCharacters(raw), options.secrets).trimEnd(), MAX_LINE_CHARS);
      if (line === '') return;
      if (lines.push(line) > KEPT_LINES) lines.shift();
      options.onLine?.(line);
    }

    function finish(code: number | null, spawnError?: string): void {
      timers.forEach(clearTimeout);
      if (timedOut) killGroup(child.pid, 'SIGKILL');
      child.stdout.destroy();
      child.stderr.destroy();
      const stdout = Buffer.concat(chunks).toString('utf8');
      resolve({ ok: code === 0 && !timedOut, code, timedOut, spawnError, lines, stdout });
    }

    function expire(): void {
      timedOut = true;
      killGroup(child.pid, 'SIGTERM');
      timers.push(setTimeout(() => killGroup(child.pid, 'SIGKILL'), KILL_GRACE_MS));
    }

    timers.push(setTimeout(expire, options.timeoutMs));
    child.stdin.on('error', () => undefined).end(options.input);
    child.stdout.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_STDOUT_BYTES) chunks.push(chunk);
    });
    for (const input of [child.stdout, child.stderr]) createInterface({ input }).on('line', takeLine);
    child.once('error', (error) => finish(null, errnoOf(error) ?? error.message));
    // One more turn of the loop first, so that output which is already in the pipe is read.
    child.once('exit', (code) => timers.push(setTimeout(() => setImmediate(finish, code), DRAIN_MS)));
    child.once('close', (code) => finish(code));
    if (child.pid !== undefined) options.onSpawn?.(child.pid);
  });
}

/** Why a run failed, in a line that is safe to show. */
export function describeFailure({ spawnError, timedOut, code, lines }: RunResult): string {
  if (spawnError) return `it could not be started (${spawnError})`;
  if (timedOut) return 'it did not finish in time';
  const ending = code === null ? 'it was killed' : `exit code ${code}`;
  const cause = lines.findLast((line) => /error|fatal|fail|✗/i.test(line)) ?? lines.at(-1);
  return cause ? `${truncate(cause.trim(), 300)} (${ending})` : ending;
}

/** Signals a child that `runProcess` started, and all that it started in turn. SIGKILL is for what outlasts another signal. */
export function killGroup(pid: number | undefined, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    // Windows has no gentle way, so nothing outlasts the first call. By the second, the pid may be another's.
    if (signal === 'SIGKILL') return;
    const taskkill = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    if (spawnSync(taskkill, ['/pid', String(pid), '/t', '/f'], { windowsHide: true }).status === 0) return;
  }
  try {
    process.kill(process.platform === 'win32' ? pid : -pid, signal);
  } catch {
    // It has ended already.
  }
}
