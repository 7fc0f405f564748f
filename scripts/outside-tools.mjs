// Others' programs that only some test runs need. Each is installed once, in a folder of its own.
import fs from 'node:fs';
import path from 'node:path';
import { ensureHermes, HERMES_PYTHON, UV } from './hermes.mjs';
import { npm, ROOT, run } from './run.mjs';

export async function ensurePythonTool(name, packages) {
  await ensureHermes();
  ensure(name, packages, (folder) => {
    run(UV, ['--quiet', 'venv', '--python', HERMES_PYTHON, folder]);
    run(UV, ['--quiet', 'pip', 'install', '--python', folder, ...packages]);
  });
}

export function ensureNodeTool(name, packages) {
  ensure(name, packages, (folder) => {
    npm(['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...packages]);
  });
}

function ensure(name, packages, install) {
  const folder = path.join(ROOT, 'node_modules/.cache/tools', name);
  const stamp = path.join(folder, 'installed.txt');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === packages.join(' ')) return;
  console.error(`Installing ${packages.join(' ')}. This happens once.`);
  fs.rmSync(folder, { recursive: true, force: true });
  install(folder);
  fs.writeFileSync(stamp, packages.join(' '));
}
