// The real servers that the browser tests put around memdesk. Users of memdesk need neither.
import path from 'node:path';
import { installDebianPackages } from './browser.mjs';
import { findProgram, ROOT, run } from './run.mjs';

const NTFY_VERSION = '2.21.0';
const NTFY_FOLDER = path.join(ROOT, 'node_modules', '.cache', 'ntfy');

/** On PATH, or where Debian or `ensureNtfy` puts it. */
export function findServer(name) {
  return findProgram([name], ['/usr/sbin', path.join(NTFY_FOLDER, 'bin')]);
}

export function ensureNginx() {
  const missing = ['nginx', 'openssl'].filter((name) => !findServer(name));
  if (missing.length > 0) installDebianPackages(missing);
}

export function ensureNtfy() {
  if (findServer('ntfy')) return;
  if (!findProgram(['micromamba'])) {
    console.error('These tests need the ntfy server on PATH, or micromamba to install it from conda-forge.');
    process.exit(1);
  }
  run('micromamba', ['create', '--yes', '--quiet', '-p', NTFY_FOLDER, '-c', 'conda-forge', `ntfy=${NTFY_VERSION}`]);
}
