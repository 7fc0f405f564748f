// `npm test` sets up all that the checks need, then runs them. `npm run check`, with --quick, runs the fast ones.
// `npm run test:ntfy`, with --ntfy, runs those that need a server which Debian 12 does not have.
import os from 'node:os';
import { ensureInstalled } from './install.mjs';
import { attempt, node, sideBySide } from './run.mjs';
import { ensureNginx, ensureNtfy } from './servers.mjs';

const script = (...args) => ['run', '--silent', ...args];
const STATIC_CHECKS = [script('lint'), script('types')];

ensureInstalled();
if (process.argv.includes('--quick')) {
  node(['scripts/build.mjs', '--cli']);
  await sideBySide(STATIC_CHECKS, [script('test:unit', '--', '--project', 'unit')]);
} else {
  node(['scripts/build.mjs']);
  const { ensureBrowser, installDebianPackages } = await import('./browser.mjs');
  await ensureBrowser();
  if (!attempt('git', ['--version'], { stdio: 'ignore' })) installDebianPackages(['git']);
  if (process.platform === 'linux' && !attempt('systemd-analyze', ['--version'], { stdio: 'ignore' }))
    installDebianPackages(['systemd']);
  await (await import('./hermes.mjs')).ensureHermes();
  ensureNginx();
  if (process.argv.includes('--ntfy')) {
    ensureNtfy();
    node(['node_modules/@playwright/test/cli.js', 'test', 'ntfy'], { stdout: 1, env: { WITH_NTFY: '1' } });
  } else {
    const generated = ['migration', 'openapi'].map((name) => script(name, '--', '--check'));
    const lanes = [[...generated, script('knip'), ...STATIC_CHECKS, script('test:e2e')], [script('test:unit')]];
    // Either lane alone fills two cores, and together they starve the processes that the tests wait for.
    await (os.availableParallelism() > 2 ? sideBySide(...lanes) : sideBySide(lanes.flat()));
  }
}
