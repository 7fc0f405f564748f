// npm's `prepare` step: builds after an install, before a pack, and inside the clone of an install from git.
import fs from 'node:fs';
import path from 'node:path';
import { npm, ROOT } from './run.mjs';

const { npm_config_global, npm_config_global_prefix = '', _PACOTE_NO_PREPARE_: preparingClone } = process.env;

// For `npm install -g git+…`, npm prepares its throw-away clone in global mode too. That links the clone
// over the folder where the package is about to be unpacked, and installs no dependencies into it.
if (preparingClone && npm_config_global === 'true') {
  const target = path.join(
    npm_config_global_prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules',
    'memdesk',
  );
  const isLink = fs.lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && fs.realpathSync(target) === fs.realpathSync(ROOT)) {
    fs.unlinkSync(target);
    fs.mkdirSync(target);
  }
}
if (!fs.existsSync(path.join(ROOT, 'node_modules', 'prisma'))) {
  // A throw-away clone is only built, so it needs no compiled SQLite.
  const scripts = preparingClone ? ['--ignore-scripts'] : [];
  npm(['ci', '--include=dev', ...scripts, '--global=false', '--location=project', `--prefix=${ROOT}`]);
}

await import('./build.mjs');
