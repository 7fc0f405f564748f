import fs from 'node:fs';
import path from 'node:path';
import { attempt, npm, ROOT } from './run.mjs';

/** Installs the locked packages unless they are all there and work with this Node. */
export function ensureInstalled() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    console.error(
      `memdesk needs Node.js 20.19 or later, and this is ${process.versions.node}. Please install a newer one.`,
    );
    process.exit(1);
  }
  if (hasLockedPackages() && sqliteLoads()) return;
  console.error('Installing packages. This happens once, and can take a few minutes.');
  // Where no prebuilt SQLite can be fetched it is compiled, and JOBS lets that use every core.
  npm(['ci', '--include=dev', '--no-audit', '--no-fund'], { env: { JOBS: process.env.JOBS ?? 'max' } });
}

function hasLockedPackages() {
  const installed = readPackages('node_modules/.package-lock.json');
  return Object.entries(readPackages('package-lock.json')).every(
    ([name, { version, optional, devOptional }]) =>
      name === '' || optional || devOptional || installed[name]?.version === version,
  );
}

function readPackages(lockFile) {
  const file = path.join(ROOT, lockFile);
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')).packages : {};
}

function sqliteLoads() {
  return attempt(process.execPath, ['-e', "new (require('better-sqlite3'))(':memory:')"], { stdio: 'ignore' });
}
