// `npm test`: sets up all that the checks need, then runs them.
import { ensureBrowser, installDebianPackages } from './browser.mjs';
import { ensureInstalled } from './install.mjs';
import { attempt, node, npm } from './run.mjs';

ensureInstalled();
node(['scripts/build.mjs']);
await ensureBrowser();
// Python plays Hermes in the lock tests, and the update tests make real git checkouts with real venvs.
if (!attempt('python3', ['-c', 'import venv, ensurepip'], { stdio: 'ignore' })) installDebianPackages(['python3-venv']);
if (!attempt('git', ['--version'], { stdio: 'ignore' })) installDebianPackages(['git']);

for (const check of [
  ['lint'],
  ['types'],
  ['migration', '--', '--check'],
  ['openapi', '--', '--check'],
  ['test:unit'],
  ['test:e2e'],
]) {
  npm(['run', ...check], { stdout: 1 });
}
