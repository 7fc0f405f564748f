// `npm start`: installs and builds what is missing, then serves. Arguments go to `memdesk serve`.
import { ensureInstalled } from './install.mjs';
import { node } from './run.mjs';

const dev = process.argv.includes('--dev');
ensureInstalled();
node(['scripts/build.mjs', ...(dev ? ['--cli'] : [])]);

// npm moves to the project's root, but a relative --home means the folder where the user typed it.
if (dev) process.env.MEMDESK_DEV = '1';
else process.chdir(process.env.INIT_CWD ?? '.');
process.argv = process.argv.filter((argument) => argument !== '--dev');
await import('../dist/cli.cjs');
