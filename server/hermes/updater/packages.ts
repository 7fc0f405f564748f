import fs from 'node:fs';
import path from 'node:path';
import { AppError, orNothing } from '@/server/rules/errors';
import { parseJson } from '@/server/rules/text';
import { userHome } from '@/server/system/environment';
import { findPrograms, isProgram, programsIn } from '@/server/system/find-program';
import { withFileErrors } from '@/server/system/fs-errors';
import { describeFailure, type RunResult } from '@/server/system/run-process';
import { parseConfigText } from '../config';
import { findBasePython, findVenv, venvProgram } from '../install-launcher';
import type { Profile } from '../profiles';
import { readStatusText } from '../status-file';
import type { Toolbox } from './toolbox';

/** Hermes knows this marker too, so after a kill either of us sees that the work is unfinished. */
export const INCOMPLETE_MARKER = '.update-incomplete';
const INSTALLING = { minutes: 30, logged: true };
const PACKAGING_TOOLS = ['pip', 'setuptools', 'wheel', 'uv'];
/** For when the provider's manifest has gone together with its package. */
const KNOWN_PACKAGES = new Map([
  ['mem0', 'mem0ai'],
  ['honcho', 'honcho-ai'],
  ['hindsight', 'hindsight-client'],
  ['supermemory', 'supermemory'],
]);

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

interface PackageList {
  /** What the environment was made from. */
  basePython: string | null;
  packages: Package[];
}

/** Asks Python itself, since a venv made by uv has no pip. Undefined if the list cannot be had. */
export async function listPackages(tools: Toolbox): Promise<PackageList | undefined> {
  const { python } = tools.install();
  const result = python ? await tools.run(python, ['-I', '-B', '-c', LIST_SCRIPT]) : undefined;
  return result?.ok ? (parseJson(result.stdout) as PackageList | undefined) : undefined;
}

/** The Python packages that a memory provider needs, by their normalised names. */
export function listProviderPackages(provider: string, profile: Profile, directory: string): string[] {
  if (!/^[\w-]+$/.test(provider)) return [];
  const folders = [path.join(directory, 'plugins', 'memory', provider), path.join(profile.path, 'plugins', provider)];
  const listed = folders.flatMap((folder) => {
    const manifest = orNothing(() => parseConfigText(readStatusText(path.join(folder, 'plugin.yaml')) ?? '', ''));
    return [manifest?.pip_dependencies, manifest?.python_dependencies].flat();
  });
  const names = [KNOWN_PACKAGES.get(provider), ...listed].flatMap(
    (requirement) => (typeof requirement === 'string' && /^[\w.-]+/.exec(requirement)?.[0]) || [],
  );
  return [...new Set(names.map((name) => name.toLowerCase().replace(/[-_.]+/g, '-')))];
}

/** What must change to get from `now` to `wanted`. */
export function diffPackages(now: readonly Package[], wanted: readonly Package[]) {
  const versionIn = (list: readonly Package[], name: string) => list.find((item) => item.name === name)?.version;
  return [...new Set([...now, ...wanted].map(({ name }) => name))]
    .filter((name) => !PACKAGING_TOOLS.includes(name) && !wanted.some((item) => item.name === name && item.direct))
    .map((name) => ({ name, from: versionIn(now, name), to: versionIn(wanted, name) }))
    .filter(({ from, to }) => from !== to);
}

/** uv from PATH, or else the venv's pip, or else the uv that Hermes's installer left off PATH. */
export async function findInstaller(tools: Toolbox): Promise<{ command: string; args: string[]; label: string }> {
  const venv = findVenv(tools.directory);
  if (venv) {
    const [uv] = findPrograms('uv', tools.env);
    if (uv) return { command: uv, args: ['pip'], label: 'uv pip' };
    const python = venvProgram(venv, 'python');
    const hasPip = (await tools.run(python, ['-I', '-B', '-c', 'import pip'])).ok;
    if (hasPip) return { command: python, args: ['-m', 'pip'], label: 'pip' };
    const folders = [path.join(tools.home.root, 'bin'), path.join(userHome(tools.env), '.local', 'bin')];
    const [stray] = folders.flatMap((folder) => programsIn(folder, 'uv'));
    if (stray) return { command: stray, args: ['pip'], label: 'uv pip' };
  }
  const message = `Packages cannot be installed in ${tools.directory}: that takes its venv, and uv on PATH or pip in the venv.`;
  throw new AppError('installer_missing', message, { path: tools.directory });
}

/** Installs the checkout and, unless `alone`, what it asks for. Returns why the optional packages failed, if only they did. */
export async function installDependencies(tools: Toolbox, alone = false): Promise<string | undefined> {
  const marker = tools.at(INCOMPLETE_MARKER);
  const install = tools.install();
  let extrasFailure: string | undefined;
  if (install.generation === 'pm') {
    tools.log('$ python -m pm.cli install');
    const python = findBasePython(tools.home, tools.env) ?? install.python ?? 'python3';
    assertInstalled(await tools.run(python, ['-m', 'pm.cli', 'install'], INSTALLING));
  } else {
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
  const install = changes.flatMap(({ name, to }) => (to === undefined ? [] : [`${name}==${to}`]));
  const remove = changes.flatMap(({ name, to }) => (to === undefined ? [name] : []));
  let result = install.length > 0 ? await runInstaller(tools, 'install', '--no-deps', ...install) : undefined;
  if (remove.length > 0 && result?.ok !== false) result = await runInstaller(tools, 'uninstall', ...remove);
  return result?.ok === false ? describeFailure(result) : undefined;
}

/** Makes the in-tree venv again, which the newer generation deletes. */
export async function ensureVenv(tools: Toolbox, basePython: string | null | undefined): Promise<void> {
  if (findVenv(tools.directory)) return;
  const python = basePython && isProgram(basePython) ? basePython : 'python3';
  tools.log('$ python -m venv venv');
  assertInstalled(await tools.run(python, ['-m', 'venv', 'venv'], { minutes: 5, logged: true }));
}

export function dependenciesFailed(reason: string): AppError {
  return new AppError('dependencies_failed', `The dependencies could not be installed: ${reason}.`, { reason });
}

async function installIntoVenv(tools: Toolbox, alone: boolean): Promise<string | undefined> {
  if (!tools.has('pyproject.toml') && !tools.has('setup.py')) {
    if (tools.has('requirements.txt')) assertInstalled(await runInstaller(tools, 'install', '-r', 'requirements.txt'));
    return undefined;
  }
  if (alone) return void assertInstalled(await runInstaller(tools, 'install', '--no-deps', '-e', '.'));
  const extra = tools.env.PREFIX?.includes('com.termux') ? 'termux-all' : 'all';
  const whole = await runInstaller(tools, 'install', '-e', `.[${extra}]`);
  if (whole.ok) return undefined;
  assertInstalled(whole.timedOut ? whole : await runInstaller(tools, 'install', '-e', '.'));
  return describeFailure(whole);
}

async function runInstaller(tools: Toolbox, ...args: string[]): Promise<RunResult> {
  const installer = await findInstaller(tools);
  const all = args[0] === 'uninstall' && installer.label === 'pip' ? [...args, '--yes'] : args;
  tools.log(`$ ${installer.label} ${all.join(' ')}`);
  // The user's own settings must not send the packages to another Python.
  const unset = { UV_PYTHON: undefined, UV_SYSTEM_PYTHON: undefined };
  const env = { ...unset, VIRTUAL_ENV: findVenv(tools.directory), PIP_USER: '0' };
  return tools.run(installer.command, [...installer.args, ...all], { ...INSTALLING, env });
}

function assertInstalled(result: RunResult): void {
  if (!result.ok) throw dependenciesFailed(describeFailure(result));
}
