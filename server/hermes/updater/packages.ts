import fs from 'node:fs';
import path from 'node:path';
import { AppError } from '@/server/rules/errors';
import { userHome } from '@/server/system/environment';
import { findPrograms, isProgram, programsIn } from '@/server/system/find-program';
import { withFileErrors } from '@/server/system/fs-errors';
import { describeFailure, type RunResult } from '@/server/system/run-process';
import { findBasePython, findVenv, venvProgram } from '../install-launcher';
import { currentInstall, MINUTES, runTool, type Toolbox } from './toolbox';

const INCOMPLETE_MARKER = '.update-incomplete';
const INSTALL_TIMEOUT_MS = 30 * MINUTES;
const PACKAGING_TOOLS = ['pip', 'setuptools', 'wheel', 'uv'];

const LIST_SCRIPT = `
import importlib.metadata as metadata, json, re, sys
packages = {}
for dist in metadata.distributions():
    name = re.sub(r"[-_.]+", "-", dist.metadata["Name"] or "").lower()
    if re.fullmatch(r"[a-z0-9][a-z0-9-]*", name):
        packages.setdefault(name, {"name": name, "version": dist.version, "direct": dist.read_text("direct_url.json") is not None})
print(json.dumps({"basePython": getattr(sys, "_base_executable", None), "packages": sorted(packages.values(), key=lambda item: item["name"])}))
`;

export interface Package {
  name: string;
  version: string;
  /** Installed from a folder or an address, so its version cannot be asked of an index. */
  direct: boolean;
}

export interface PackageList {
  /** What the environment was made from. */
  basePython: string | null;
  packages: Package[];
}

export interface PackageChange {
  name: string;
  from?: string;
  to?: string;
}

/** Asks Python itself, since a venv made by uv has no pip. Undefined if the list cannot be had. */
export async function listPackages(tools: Toolbox): Promise<PackageList | undefined> {
  const { python } = currentInstall(tools);
  const result = python && (await runTool(tools, python, ['-I', '-B', '-c', LIST_SCRIPT], { timeoutMs: MINUTES }));
  try {
    return result && result.ok ? (JSON.parse(result.stdout) as PackageList) : undefined;
  } catch {
    return undefined;
  }
}

/** What must change to get from `now` to `wanted`. */
export function diffPackages(now: readonly Package[], wanted: readonly Package[]): PackageChange[] {
  const versionIn = (list: readonly Package[], name: string) => list.find((item) => item.name === name)?.version;
  const all = [...now, ...wanted];
  return [...new Set(all.map(({ name }) => name))]
    .filter((name) => !PACKAGING_TOOLS.includes(name) && !wanted.some((item) => item.name === name && item.direct))
    .map((name) => ({ name, from: versionIn(now, name), to: versionIn(wanted, name) }))
    .filter(({ from, to }) => from !== to);
}

export function hasIncompleteMarker(directory: string): boolean {
  return fs.existsSync(path.join(directory, INCOMPLETE_MARKER));
}

/** uv from PATH, or else the venv's pip, or else the uv that Hermes's installer left off PATH. */
export async function findInstaller(tools: Toolbox): Promise<{ command: string; args: string[]; label: string }> {
  const venv = findVenv(tools.directory);
  if (venv) {
    const [uv] = findPrograms('uv', tools.env);
    if (uv) return { command: uv, args: ['pip'], label: 'uv pip' };
    const python = venvProgram(venv, 'python');
    if ((await runTool(tools, python, ['-I', '-B', '-c', 'import pip'], { timeoutMs: MINUTES })).ok) {
      return { command: python, args: ['-m', 'pip'], label: 'pip' };
    }
    const folders = [path.join(tools.home.root, 'bin'), path.join(userHome(tools.env), '.local', 'bin')];
    const [stray] = folders.flatMap((folder) => programsIn(folder, 'uv'));
    if (stray) return { command: stray, args: ['pip'], label: 'uv pip' };
  }
  const message = `Packages cannot be installed in ${tools.directory}: that takes its venv, and uv on PATH or pip in the venv.`;
  throw new AppError('installer_missing', message, { path: tools.directory });
}

/** Installs the checkout and, unless `alone`, what it asks for. Returns why the optional packages failed, if only they did. */
export async function installDependencies(tools: Toolbox, alone = false): Promise<string | undefined> {
  const marker = path.join(tools.directory, INCOMPLETE_MARKER);
  const install = currentInstall(tools);
  let extrasFailure: string | undefined;
  if (install.generation === 'pm') {
    tools.onLine?.('$ python -m pm.cli install');
    const python = findBasePython(tools.home, tools.env) ?? install.python ?? 'python3';
    assertInstalled(
      await runTool(tools, python, ['-m', 'pm.cli', 'install'], { timeoutMs: INSTALL_TIMEOUT_MS, logged: true }),
    );
  } else {
    // Hermes knows this marker too, so after a kill either of us sees that the work is unfinished.
    withFileErrors(marker, () => fs.writeFileSync(marker, ''));
    extrasFailure = await installIntoVenv(tools, alone);
  }
  fs.rmSync(marker, { force: true });
  return extrasFailure;
}

/** Puts back recorded versions, and removes what came later. Returns why it could not, if so. */
export async function restorePackages(tools: Toolbox, wanted: readonly Package[]): Promise<string | undefined> {
  const now = await listPackages(tools);
  if (!now) return 'the installed packages cannot be listed';
  const changes = diffPackages(now.packages, wanted);
  const pins = changes.flatMap(({ name, to }) => (to === undefined ? [] : [`${name}==${to}`]));
  const added = changes.flatMap(({ name, to }) => (to === undefined ? [name] : []));
  const results: RunResult[] = [];
  if (pins.length > 0) results.push(await runInstaller(tools, ['install', '--no-deps', ...pins]));
  if (added.length > 0 && results.every(({ ok }) => ok))
    results.push(await runInstaller(tools, ['uninstall', ...added]));
  const failed = results.find(({ ok }) => !ok);
  return failed && describeFailure(failed);
}

/** Makes the in-tree venv again, which the newer generation deletes. */
export async function ensureVenv(tools: Toolbox, basePython: string | null | undefined): Promise<void> {
  if (findVenv(tools.directory)) return;
  const python = basePython && isProgram(basePython) ? basePython : 'python3';
  tools.onLine?.('$ python -m venv venv');
  assertInstalled(await runTool(tools, python, ['-m', 'venv', 'venv'], { timeoutMs: 5 * MINUTES, logged: true }));
}

export function dependenciesFailed(reason: string): AppError {
  return new AppError('dependencies_failed', `The dependencies could not be installed: ${reason}.`, { reason });
}

async function installIntoVenv(tools: Toolbox, alone: boolean): Promise<string | undefined> {
  const has = (name: string) => fs.existsSync(path.join(tools.directory, name));
  if (!has('pyproject.toml') && !has('setup.py')) {
    if (has('requirements.txt')) assertInstalled(await runInstaller(tools, ['install', '-r', 'requirements.txt']));
    return undefined;
  }
  if (alone) return void assertInstalled(await runInstaller(tools, ['install', '--no-deps', '-e', '.']));
  const extra = tools.env.PREFIX?.includes('com.termux') ? 'termux-all' : 'all';
  const whole = await runInstaller(tools, ['install', '-e', `.[${extra}]`]);
  if (whole.ok) return undefined;
  assertInstalled(whole.timedOut ? whole : await runInstaller(tools, ['install', '-e', '.']));
  return describeFailure(whole);
}

async function runInstaller(tools: Toolbox, args: string[]): Promise<RunResult> {
  const installer = await findInstaller(tools);
  const all = args[0] === 'uninstall' && installer.label === 'pip' ? [...args, '--yes'] : args;
  tools.onLine?.(`$ ${installer.label} ${all.join(' ')}`);
  // The user's own settings must not send the packages to another Python.
  const env = {
    VIRTUAL_ENV: findVenv(tools.directory),
    UV_PYTHON: undefined,
    UV_SYSTEM_PYTHON: undefined,
    PIP_USER: '0',
  };
  return runTool(tools, installer.command, [...installer.args, ...all], {
    timeoutMs: INSTALL_TIMEOUT_MS,
    env,
    logged: true,
  });
}

function assertInstalled(result: RunResult): void {
  if (!result.ok) throw dependenciesFailed(describeFailure(result));
}
