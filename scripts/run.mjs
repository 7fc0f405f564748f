// Shared by the set-up scripts. They run before anything is installed, so they import only Node's own modules.
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
const STAMPS = path.join(ROOT, 'node_modules', '.cache', 'memdesk');
const QUIET_TOOLS = { NEXT_TELEMETRY_DISABLED: '1', CHECKPOINT_DISABLE: '1', PRISMA_HIDE_UPDATE_MESSAGE: '1' };

/**
 * Runs a command in the project's root, and says whether it succeeded. Output goes to stderr unless asked,
 * and with `quiet` only if the command fails.
 */
export function attempt(command, args, { env, quiet, stdout = 2, ...options } = {}) {
  const stdio = quiet ? ['ignore', 'pipe', 'pipe'] : ['ignore', stdout, 2];
  const settings = { cwd: ROOT, stdio, env: { ...process.env, ...QUIET_TOOLS, ...env } };
  const { status, output } = spawnSync(command, args, { ...settings, ...options });
  if (quiet && status !== 0) process.stderr.write(output?.join('') ?? '');
  return status === 0;
}

export function run(command, args, options) {
  if (attempt(command, args, options)) return;
  console.error(`Failed: ${[path.basename(command), ...args].join(' ')}`);
  process.exit(1);
}

/** The first of these programs on PATH, or else in one of the other folders. */
export function findProgram(names, otherFolders = []) {
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), ...otherFolders];
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find((file) => fs.existsSync(file));
}

export function node(args, options) {
  run(process.execPath, args, options);
}

export function npm(args, options) {
  if (process.env.npm_execpath) node([process.env.npm_execpath, ...args], options);
  else run('npm', args, { ...options, shell: process.platform === 'win32' });
}

/** Runs each lane's npm commands in turn, and the lanes at once. */
export async function sideBySide(...lanes) {
  const runLane = async (lane) => {
    for (const args of lane) {
      const started = performance.now();
      const child = spawn(process.execPath, [process.env.npm_execpath, ...args], {
        cwd: ROOT,
        stdio: ['ignore', 'inherit', 'inherit'],
        env: { ...process.env, ...QUIET_TOOLS },
      });
      const [code] = await once(child, 'close');
      const seconds = Math.round((performance.now() - started) / 1000);
      console.log(`${code === 0 ? 'Passed' : 'Failed'} in ${seconds} s: npm ${args.join(' ')}`);
      if (code !== 0) process.exitCode = 1;
    }
  };
  await Promise.all(lanes.map(runLane));
}

/** Does a step unless its output exists and was made from these very inputs. */
export async function whenStale(name, { inputs, output }, step) {
  const digest = digestOf(inputs);
  const stamp = path.join(STAMPS, name);
  const isFresh = fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === digest;
  if (isFresh && fs.existsSync(path.join(ROOT, output))) return;
  fs.rmSync(stamp, { force: true });
  await step();
  fs.mkdirSync(STAMPS, { recursive: true });
  fs.writeFileSync(stamp, digest);
}

function digestOf(inputs) {
  const hash = createHash('sha256').update(process.versions.modules);
  for (const input of inputs.map((name) => path.join(ROOT, name)).filter((file) => fs.existsSync(file))) {
    const names = fs.statSync(input).isDirectory() ? fs.readdirSync(input, { recursive: true }).sort() : [''];
    for (const name of names.filter((file) => !/\.test\.tsx?$/.test(file))) {
      const file = path.join(input, name);
      if (fs.statSync(file).isFile()) hash.update(name).update(fs.readFileSync(file));
    }
  }
  return hash.digest('hex');
}
