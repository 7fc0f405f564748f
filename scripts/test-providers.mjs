// `npm run test:providers` installs the vendors' own servers once, about 3 GB, and runs test/providers/real on them.
import fs from 'node:fs';
import path from 'node:path';
import { ensureHermes, HERMES_PYTHON, HERMES_VERSION, UV } from './hermes.mjs';
import { node, npm, ROOT, run, whenStale } from './run.mjs';

const FOLDER = 'node_modules/.cache/providers';
const PYTHON_PACKAGES = {
  hermes: [`hermes-agent[hindsight,honcho,mem0,supermemory]==${HERMES_VERSION}`],
  hindsight: ['hindsight-api-slim[embedded-db]==1.2.0', 'hindsight-embed==1.1.0', 'openai<3'],
  openviking: ['openviking==0.5.2'],
  // A release of Hermes's own time: later ones refuse the address that its plugin writes to.
  'openviking-earlier': ['openviking==0.4.11', 'mcp<2', 'xxhash<4'],
};
const BYTEROVER = 'byterover-cli@3.14.0';

function install(name, step) {
  const output = `${FOLDER}/${name}`;
  return whenStale(`provider-${name}`, { inputs: ['scripts/test-providers.mjs'], output }, () => {
    console.error(`Installing ${name} for the provider tests. This happens once.`);
    fs.rmSync(path.join(ROOT, output), { recursive: true, force: true });
    step(path.join(ROOT, output));
  });
}

await ensureHermes();
for (const [name, packages] of Object.entries(PYTHON_PACKAGES)) {
  await install(name, (folder) => {
    run(UV, ['--quiet', 'venv', '--python', HERMES_PYTHON, folder]);
    run(UV, ['--quiet', 'pip', 'install', '--python', folder, ...packages]);
  });
}
await install('byterover', (folder) => {
  npm(['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', BYTEROVER]);
});
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/providers/real/vitest.config.ts'];
node([...vitest, ...process.argv.slice(2)], { stdout: 'inherit' });
