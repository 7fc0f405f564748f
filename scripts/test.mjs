// `npm test`: sets up all that the checks need, then runs them.
import { ensureBrowser, installDebianPackages } from './browser.mjs';
import { ensureHermes } from './hermes.mjs';
import { ensureInstalled } from './install.mjs';
import { attempt, node, npm } from './run.mjs';

ensureInstalled();
node(['scripts/build.mjs']);
await ensureBrowser();
if (!attempt('git', ['--version'], { stdio: 'ignore' })) installDebianPackages(['git']);
await ensureHermes();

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
