import fs from 'node:fs';
import { attempt, findProgram } from './run.mjs';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** A Chromium on PATH. Without one, Playwright uses its own download. */
export function findChromium() {
  return findProgram(NAMES);
}

export async function ensureBrowser() {
  const { chromium } = await import('@playwright/test');
  if (findChromium() || fs.existsSync(chromium.executablePath())) return;
  console.error('Installing a browser for the tests.');
  if (attempt(process.execPath, ['node_modules/@playwright/test/cli.js', 'install', 'chromium'], { timeout: 600_000 }))
    return;
  installDebianPackages(['chromium', 'fonts-noto-cjk']);
}

/** Installs as root, and otherwise prints the command for the user to run. */
export function installDebianPackages(packages) {
  const env = { DEBIAN_FRONTEND: 'noninteractive' };
  const installed =
    process.getuid?.() === 0 &&
    attempt('apt-get', ['update', '-qq'], { env }) &&
    attempt('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], { env });
  if (installed) return;
  console.error(`The tests need ${packages.join(' and ')}. On Debian or Ubuntu, run:`);
  console.error(`  sudo apt-get install ${packages.join(' ')}`);
  process.exit(1);
}
