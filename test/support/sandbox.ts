import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text as readAll } from 'node:stream/consumers';

// Shared by the unit tests, the browser tests and the benchmarks, so it is typed and knows no test runner.

export const CLI = path.resolve(import.meta.dirname, '../../dist/cli.cjs');
export const TOKEN = 'owner-token-for-tests';

export type Files = Record<string, string | Uint8Array>;
export type Sandbox = ReturnType<typeof createSandbox>;
export type Server = Awaited<ReturnType<Sandbox['serve']>>;

interface RunOptions {
  input?: string | Uint8Array;
  env?: Record<string, string | undefined>;
  nodeArgs?: string[];
  killAfterMs?: number;
}

/** A temporary HOME with a Hermes home at ~/.hermes and MEMDESK_HOME beside it. Paths are relative to the Hermes home. */
export function createSandbox(files: Files = {}, executable = CLI, root = temporaryFolder()) {
  const home = path.join(root, '.hermes');
  const dataDirectory = path.join(root, '.memdesk');
  const env = {
    PATH: process.env.PATH,
    HOME: root,
    USERPROFILE: root,
    MEMDESK_HOME: dataDirectory,
    MEMDESK_TOKEN: TOKEN,
    HERMES_MANAGED_DIR: path.join(root, 'managed'),
  };
  const cleanups: (() => unknown)[] = [];
  const at = (name: string) => path.resolve(home, name);

  function write(name: string, content: string | Uint8Array): void {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content);
  }

  function start(args: string[], options: RunOptions = {}) {
    const childEnv = { ...env, ...options.env } as unknown as NodeJS.ProcessEnv;
    const child = spawn(process.execPath, [...(options.nodeArgs ?? []), executable, ...args], {
      cwd: root,
      env: childEnv,
      timeout: options.killAfterMs && Math.round(options.killAfterMs),
      killSignal: 'SIGKILL',
    });
    const closed = once(child, 'close') as Promise<[number | null, string | null]>;
    child.stdin.on('error', () => undefined).end(options.input);
    const stop = async (signal: NodeJS.Signals = 'SIGTERM') => {
      child.kill(signal);
      await closed;
    };
    cleanups.push(() => stop('SIGKILL'));
    return { child, closed, stop, stderr: readAll(child.stderr) };
  }

  /** Runs the built CLI to its end. */
  async function cli(args: string[], options?: RunOptions) {
    const { child, closed, stderr } = start(args, options);
    const [stdout, [code, signal]] = await Promise.all([readAll(child.stdout), closed]);
    return { code, signal, stdout, stderr: await stderr, json: () => JSON.parse(stdout) as unknown };
  }

  /** Starts the built server on a free port. */
  async function serve(args: string[] = [], options?: RunOptions) {
    const { child, stop, stderr } = start(['serve', '--port', '0', '--no-open', ...args], options);
    const first = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
    if (first.done) throw new Error(`The server did not start: ${await stderr}`);
    const link = first.value;
    const { origin } = new URL(link);

    /** Calls REST as the owner, unless another token is given. */
    async function api(method: string, route: string, body?: unknown, token = TOKEN) {
      const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
      const response = await fetch(`${origin}/api/v1${route}`, { method, headers, body: JSON.stringify(body) });
      return { status: response.status, body: (await response.json()) as unknown };
    }
    return { link, origin, pid: child.pid, api, stop };
  }

  fs.mkdirSync(home, { recursive: true });
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    root,
    home,
    dataDirectory,
    env,
    at,
    write,
    read: (name: string) => fs.readFileSync(at(name), 'utf8'),
    cli,
    serve,
    onRemove: (cleanup: () => unknown) => cleanups.push(cleanup),
    async remove() {
      for (const cleanup of cleanups.reverse()) await cleanup();
      fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

function temporaryFolder(): string {
  return fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'memdesk-test-')));
}

export const MEMORY = 'memories/MEMORY.md';
export const USER = 'memories/USER.md';

/** Just enough of an install for memdesk to know its version. */
export function filesOfRelease(version: string): Files {
  return {
    'hermes-agent/hermes_cli/main.py': '',
    'hermes-agent/hermes_cli/__init__.py': `__version__ = "${version}"\n`,
  };
}

/** A memory file's text. */
export function store(...entries: string[]): string {
  return entries.join('\n§\n');
}

/** Every file under a folder with its bytes as Latin-1, to show that nothing changed or that a text is gone. */
export function snapshot(directory: string): Record<string, string> {
  const names = fs.readdirSync(directory, { recursive: true, encoding: 'utf8' }).sort();
  const contentOf = (file: string) => (fs.lstatSync(file).isFile() ? fs.readFileSync(file, 'latin1') : '');
  return Object.fromEntries(names.map((name) => [name, contentOf(path.join(directory, name))]));
}
