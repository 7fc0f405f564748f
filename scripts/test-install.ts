// `npm run test:install` installs the packed tarball and this repository's HEAD by git URL, each as a dependency
// and globally, outside the checkout. Each must then serve the page and save an entry from another folder.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { createSandbox, MEMORY, store } from '@/test/support/sandbox';
import { findChromium } from './browser.mjs';

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'memdesk-install-'));
const folder = (name: string) => fs.mkdtempSync(path.join(scratch, `${name}-`));
const readJson = (file: string) => JSON.parse(fs.readFileSync(file, 'utf8')) as { version: string };

/** Offers this checkout's compiled SQLite as the prebuilt one, which spares a compile for each install. */
function packSqliteBinary(): string {
  const prebuilds = folder('prebuilds');
  const { version } = readJson('node_modules/better-sqlite3/package.json');
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  execFileSync('tar', [
    '-czf',
    path.join(prebuilds, name),
    '-C',
    'node_modules/better-sqlite3',
    'build/Release/better_sqlite3.node',
  ]);
  return prebuilds;
}

// `npm run` exports this project's settings, which a user's npm would not have.
const userEnv = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(package|lifecycle|config_(local|global)?_?prefix)|INIT_CWD)/.test(name),
);
const env = { ...Object.fromEntries(userEnv), npm_config_better_sqlite3_local_prebuilds: packSqliteBinary() };

function npm(args: string[], cwd: string): void {
  execFileSync('npm', [...args, '--loglevel=error'], {
    cwd,
    env: env as unknown as NodeJS.ProcessEnv,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

const WAYS = {
  'as a dependency'(source: string) {
    const project = folder('project');
    fs.writeFileSync(path.join(project, 'package.json'), '{}');
    npm(['install', source], project);
    return path.join(project, 'node_modules', '.bin', 'memdesk');
  },
  globally(source: string) {
    const prefix = folder('global');
    npm(['install', '--global', '--prefix', prefix, source], scratch);
    return path.join(prefix, 'bin', 'memdesk');
  },
};

async function tryOut(executable: string): Promise<void> {
  assert.equal(execFileSync(executable, ['--version'], { encoding: 'utf8' }).trim(), readJson('package.json').version);
  const sandbox = createSandbox({}, executable);
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    assert.equal((await sandbox.cli(['memory', 'add', 'From the command line'])).code, 0);
    const page = await browser.newPage({ locale: 'en-US' });
    await page.goto((await sandbox.serve()).link.replace('/?', '/memory?'));
    await page.getByRole('button', { name: 'Add entry' }).click();
    await page.getByLabel('New entry').fill('来自页面');
    await page.getByRole('button', { name: 'Save', exact: true }).click();
    await page.getByText('Saved.').waitFor();
    assert.equal(sandbox.read(MEMORY), store('From the command line', '来自页面'));

    // The demo and its search need the files and workers that a plain save does not.
    await page.goto((await sandbox.serve(['--demo'])).link.replace('/?', '/sessions?q=orchard&'));
    await page.locator('mark').first().waitFor();
  } finally {
    await browser.close();
    await sandbox.remove();
  }
}

try {
  const packed = folder('packed');
  npm(['pack', '--pack-destination', packed], '.');
  const sources = {
    tarball: path.join(packed, fs.readdirSync(packed)[0] ?? ''),
    'git URL': `git+${pathToFileURL(process.cwd()).href}`,
  };
  for (const [name, source] of Object.entries(sources)) {
    for (const [way, install] of Object.entries(WAYS)) {
      await tryOut(install(source));
      console.log(`ok: ${name}, ${way}`);
    }
  }
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
