import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HERMES_PYTHON, UV } from '../../scripts/hermes.mjs';
import { installKey } from '../../server/hermes/install-launcher';
import { buildInstall, ownGateways, publish } from '../../server/services/install/demo/build-install';
import { FIRST_RELEASE, versionFile } from '../../server/services/install/demo/releases';
import { inspectProcess } from '../../server/system/process-info';

export { BROKEN_RELEASE, defaultsFile, GOOD_RELEASE } from '../../server/services/install/demo/releases';

/** The newer generation's package manager, as far as memdesk sees it: it makes an environment, and drops the venv. */
export const PM_FILES = {
  'pm/lock.json': '{}\n',
  'pm/__init__.py': '',
  'pm/cli.py': `
import hashlib, json, os, shutil, sys, uuid, venv
from pathlib import Path
source, root = Path.cwd().resolve(), Path(os.environ["HERMES_HOME"])
record = root / "installs" / hashlib.sha256(str(source).encode()).hexdigest()[:16]
environment = record / "environments" / uuid.uuid4().hex
venv.create(environment, symlinks=True)
(record / "facts.json").write_text(json.dumps({"packages": {"venv": {"environment": str(environment)}}}))
tool = root / "tools" / "python" / "bin" / "python3"
if not tool.exists():
    tool.parent.mkdir(parents=True)
    tool.symlink_to(os.path.realpath(sys.executable))
    (root / "tools" / "facts.json").write_text(json.dumps({"packages": {"python": {"entry": "python"}}}))
launcher = source / ".hermes" / "bin" / "hermes"
launcher.parent.mkdir(parents=True, exist_ok=True)
launcher.write_text(f"#!{tool}\\nimport sys\\nsys.path.insert(0, {str(source)!r})\\nfrom hermes_cli.main import main\\nmain()\\n")
launcher.chmod(0o755)
shutil.rmtree(source / "venv", ignore_errors=True)
print("environment committed")
`,
};

const MAKE_WHEEL = `
import sys, zipfile
folder, name, version = sys.argv[1:]
info = f"{name}-{version}.dist-info"
files = {f"{name}.py": f"VERSION = '{version}'", f"{info}/METADATA": f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}\\n",
         f"{info}/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"}
files[f"{info}/RECORD"] = "".join(f"{path},,\\n" for path in [*files, f"{info}/RECORD"])
with zipfile.ZipFile(f"{folder}/{name}-{version}-py3-none-any.whl", "w") as wheel:
    for path, text in files.items():
        wheel.writestr(path, text)
`;

/** A release that changes these files. */
export function release(version, files = {}) {
  return [{ message: `Release ${version}`, files: { ...versionFile(version), ...files } }];
}

/**
 * Gives a sandbox a stand-in Hermes: a real clone of a local bare remote, with a real venv. Packages come only
 * from the sandbox's own wheels.
 */
export async function addInstall(
  sandbox,
  { generation = 'venv', directory = sandbox.at('hermes-agent'), files = {}, installer = 'uv' } = {},
) {
  const wheels = path.join(sandbox.root, 'wheels');
  fs.mkdirSync(wheels);
  Object.assign(sandbox.env, {
    // Python itself and not a version manager's shim, and uv unless a test is about pip: both start much faster.
    PATH: [fs.realpathSync(HERMES_PYTHON), ...(installer === 'uv' ? [UV] : [])]
      .map((file) => path.dirname(file))
      .concat(sandbox.env.PATH)
      .join(path.delimiter),
    PIP_NO_INDEX: '1',
    PIP_FIND_LINKS: wheels,
    UV_OFFLINE: '1',
    UV_NO_INDEX: '1',
    UV_FIND_LINKS: wheels,
  });
  const site = { directory, remote: path.join(sandbox.root, 'remote.git'), env: sandbox.env };
  const run = (command, args, env = {}) =>
    execFileSync(command, args, {
      cwd: directory,
      env: { ...sandbox.env, HERMES_HOME: sandbox.home, ...env },
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  const git = (...args) => run('git', ['-c', 'user.name=Tester', '-c', 'user.email=tester@localhost', ...args]);
  const python = (...args) => run(path.join(directory, 'venv/bin/python'), args);
  const launcher = () =>
    ['.hermes/bin/hermes', 'venv/bin/hermes'].map((name) => path.join(directory, name)).find(fs.existsSync);
  const homeOf = (profile) => (profile === 'default' ? sandbox.home : sandbox.at(`profiles/${profile}`));

  await buildInstall(site, {
    ...FIRST_RELEASE,
    files: { ...FIRST_RELEASE.files, ...(generation === 'pm' && PM_FILES), ...files },
  });
  if (generation === 'pm') python('-m', 'pm.cli', 'install');
  ownGateways(sandbox.home);

  /** The pid and state of a profile's gateway, if its process lives. */
  function gateway(profile = 'default') {
    try {
      const { pid } = JSON.parse(fs.readFileSync(path.join(homeOf(profile), 'gateway.pid'), 'utf8'));
      return (
        inspectProcess(pid) && JSON.parse(fs.readFileSync(path.join(homeOf(profile), 'gateway_state.json'), 'utf8'))
      );
    } catch {
      return undefined;
    }
  }

  sandbox.onRemove(async () => {
    fs.rmSync(sandbox.at('stand-in-owner.json'), { force: true });
    for (const { pid } of ['default', 'work'].flatMap((profile) => gateway(profile) ?? []))
      process.kill(pid, 'SIGKILL');
  });

  return {
    directory,
    remote: site.remote,
    key: installKey(directory),
    first: git('rev-parse', 'HEAD'),
    git,
    python,
    gateway,
    head: () => git('rev-parse', 'HEAD'),
    hermes: (...args) => run(launcher(), args),
    edit: (name, text) => fs.writeFileSync(path.join(directory, name), text),
    /** Python that the stand-in runs at that moment. */
    hook: (name, code) => sandbox.write(`stand-in-hooks/${name}.py`, code),
    wheel: (name, version) => run('python3', ['-c', MAKE_WHEEL, wheels, name, version]),
    async publish(releases, branch = 'main', base = 'main') {
      await publish(site, branch, releases, base);
      return git('-C', site.remote, 'rev-parse', branch);
    },
    commit(name) {
      fs.writeFileSync(path.join(directory, name), `${name}\n`);
      git('add', name);
      git('commit', '--quiet', '-m', `Add ${name}`);
      return git('rev-parse', 'HEAD');
    },
    async startGateway(profile = 'default') {
      const env = { ...sandbox.env, HERMES_HOME: homeOf(profile) };
      const child = spawn(launcher(), ['gateway', 'run'], { env, stdio: 'ignore' });
      while (!gateway(profile)) {
        if (child.exitCode !== null) throw new Error('The stand-in gateway did not start.');
        await sleep(20);
      }
      return gateway(profile);
    },
  };
}

/** The environment in which a run's process is killed just after it has started a matching program. */
export function killAfterStarting(pattern) {
  return {
    NODE_OPTIONS: `--require ${JSON.stringify(path.join(import.meta.dirname, 'kill-run.cjs'))}`,
    KILL_AFTER: pattern,
  };
}
