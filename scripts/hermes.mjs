// Installs the real Hermes Agent for the tests, once. Users of memdesk need none of this.
import fs from 'node:fs';
import path from 'node:path';
import { installDebianPackages } from './browser.mjs';
import { attempt, ROOT, run, whenStale } from './run.mjs';

/** The package that the tests run. Their update goes to it, from the release before. */
export const HERMES_VERSION = '0.19.0';
export const EARLIER_VERSION = '0.18.2';
const UV_VERSION = '0.13.15';
/** Without it, the Holographic plugin makes no vectors. */
const NUMPY_VERSION = '2.4.3';

const FOLDER = 'node_modules/.cache/hermes';
const cached = (...names) => path.join(ROOT, FOLDER, ...names);

export const HERMES_PYTHON = cached('venv/bin/python');
export const HERMES_LAUNCHER = cached('venv/bin/hermes');
export const UV = cached('tools/bin/uv');
export const UV_CACHE = cached('uv');
/** A bare repository with a commit for each release's source archive, tagged with its version. */
export const HERMES_HISTORY = cached('history.git');

const IGNORED = ['venv/', '__pycache__/', '*.egg-info/', '.install_method'];

export async function ensureHermes() {
  await whenStale('hermes', { inputs: ['scripts/hermes.mjs'], output: `${FOLDER}/history.git` }, () => {
    console.error(`Installing Hermes Agent ${HERMES_VERSION} for the tests. This happens once.`);
    const python = findPython();
    fs.rmSync(cached(), { recursive: true, force: true });
    run(python, ['-m', 'venv', cached('tools')]);
    pip('install', `uv==${UV_VERSION}`);
    uv('venv', '--python', python, cached('venv'));
    uv('pip', 'install', '--python', HERMES_PYTHON, `hermes-agent==${HERMES_VERSION}`, `numpy==${NUMPY_VERSION}`);
    run('git', ['init', '--quiet', '--bare', '--initial-branch=main', HERMES_HISTORY]);
    for (const version of [EARLIER_VERSION, HERMES_VERSION]) addRelease(python, version);
  });
}

function addRelease(python, version) {
  const work = cached('work');
  const source = path.join(work, `hermes_agent-${version}`);
  pip('download', '--no-deps', '--no-binary', 'hermes-agent', '--dest', work, `hermes-agent==${version}`);
  run('tar', ['--extract', '--no-same-owner', '--file', `${source}.tar.gz`, '--directory', work]);
  fs.writeFileSync(path.join(source, '.gitignore'), `${IGNORED.join('\n')}\n`);
  const identity = ['-c', 'user.name=memdesk tests', '-c', 'user.email=tests@localhost', '-c', 'commit.gpgSign=false'];
  const git = (...args) => run('git', [...identity, '--git-dir', HERMES_HISTORY, '--work-tree', source, ...args]);
  git('add', '--all');
  git('commit', '--quiet', '--message', `Release ${version}`);
  git('tag', '--no-sign', `v${version}`);
  // Fills uv's cache with all that Hermes's updater asks for, so that the tests can run it offline.
  uv('venv', '--python', python, path.join(work, 'venv'));
  uv('pip', 'install', '--python', path.join(work, 'venv'), '--editable', `${source}[all]`, 'pip');
  fs.rmSync(work, { recursive: true });
}

function findPython() {
  const isSupported = 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))';
  const quietly = { stdio: 'ignore' };
  const python = ['python3', 'python3.13', 'python3.12', 'python3.11'].find((name) =>
    attempt(name, ['-c', isSupported], quietly),
  );
  if (!python) {
    console.error('The tests run Hermes Agent, which needs Python 3.11, 3.12 or 3.13. Please put one on PATH.');
    process.exit(1);
  }
  if (!attempt(python, ['-c', 'import venv, ensurepip'], quietly)) installDebianPackages(['python3-venv']);
  return python;
}

function pip(...args) {
  run(cached('tools/bin/python'), ['-m', 'pip', '--quiet', ...args]);
}

function uv(...args) {
  run(UV, ['--quiet', ...args], { env: { UV_CACHE_DIR: UV_CACHE } });
}
