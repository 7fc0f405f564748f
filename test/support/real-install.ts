import { execFile, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { EARLIER_VERSION, HERMES_HISTORY, HERMES_PYTHON, HERMES_VERSION, UV, UV_CACHE } from '../../scripts/hermes.mjs';
import { findGateway } from '../../server/hermes/gateway';
import { publish } from '../../server/services/install/demo/build-install';
import { addHermes } from './real-hermes';

export { EARLIER_VERSION, HERMES_VERSION };

/** In the manner of the installer's: comments, quotes, indented lists, and a version that calls for a migration. */
const STOCK_CONFIG = `# Settings for Hermes.
_config_version: 32

terminal:
  backend: "local"   # or docker
  cwd: "."           # where commands run
  timeout: 180

toolsets:
    - hermes-cli     # four spaces, on purpose

`;

/**
 * The real Hermes as its installer leaves it: a depth-1 clone with a venv, and a wrapper in ~/.local/bin. Its remote
 * is local, and already has the pinned release. Packages come from uv's cache, so nothing is downloaded.
 */
export async function addRealInstall(sandbox, version = EARLIER_VERSION) {
  Object.assign(sandbox.env, { UV_CACHE_DIR: UV_CACHE, UV_OFFLINE: '1', npm_config_offline: 'true' });
  const [directory, remote] = [sandbox.at('hermes-agent'), path.join(sandbox.root, 'remote.git')];
  const inVenv = (name) => path.join(directory, 'venv', name);
  const run = async (program, ...args) =>
    (await promisify(execFile)(program, args, { cwd: sandbox.root, env: sandbox.env })).stdout.trim();
  const git = (...args) => run('git', '-C', directory, ...args);
  const moveMain = (to) => run('git', '-C', remote, 'update-ref', 'refs/heads/main', `v${to}`);

  await run('git', 'clone', '--bare', '--shared', HERMES_HISTORY, remote);
  await moveMain(version);
  await run('git', 'clone', '--depth=1', pathToFileURL(remote).href, directory);
  await moveMain(HERMES_VERSION);
  fs.mkdirSync(sandbox.at('bin'));
  fs.symlinkSync(UV, sandbox.at('bin/uv'));
  await run(UV, 'venv', '--python', fs.realpathSync(HERMES_PYTHON), inVenv(''));
  await run(UV, 'pip', 'install', '--python', inVenv(''), '--editable', directory);

  const packages = inVenv(`lib/${fs.readdirSync(inVenv('lib'))[0]}/site-packages`);
  fs.copyFileSync(path.join(import.meta.dirname, 'fence.py'), path.join(packages, 'fence.py'));
  fs.writeFileSync(path.join(packages, 'fence.pth'), 'import fence\n');
  const wrapper = path.join(sandbox.root, '.local/bin/hermes');
  fs.mkdirSync(path.dirname(wrapper), { recursive: true });
  fs.writeFileSync(wrapper, `#!/bin/sh\nexec "${inVenv('bin/hermes')}" "$@"\n`, { mode: 0o755 });

  sandbox.write('config.yaml', STOCK_CONFIG);
  const hermes = await addHermes(sandbox, { launcher: wrapper, interpreter: inVenv('bin/python') });
  const gateway = () => findGateway({ root: sandbox.home }, { name: 'default', path: sandbox.home }, new Date());
  sandbox.onRemove(() => gateway() && process.kill(gateway().pid, 'SIGKILL'));
  return {
    ...hermes,
    directory,
    git,
    gateway,
    packages: () => run(UV, 'pip', 'freeze', '--python', inVenv('')),
    async startGateway() {
      const child = spawn(wrapper, ['gateway', 'run'], { env: hermes.env(), stdio: 'ignore' });
      while (gateway()?.state !== 'running') {
        if (child.exitCode !== null) throw new Error('The gateway did not start.');
        await sleep(100);
      }
    },
    /** A branch with one commit of our own on top of the pinned release. Each function rewrites a file. */
    async release(branch, edits) {
      const files = {};
      for (const [name, edit] of Object.entries(edits)) {
        const source = await run('git', '-C', remote, 'show', `v${HERMES_VERSION}:${name}`).catch(() => '');
        files[name] = `${edit(source)}\n`;
      }
      await publish({ directory, remote, env: sandbox.env }, branch, [{ message: branch, files }]);
    },
  };
}
