// Writes dist/: the executable, main.cjs with the commands, services and API, and NAME.worker.js for each worker.
import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';
import { node, ROOT } from './run.mjs';

const COMMON = {
  absWorkingDir: ROOT,
  bundle: true,
  minifyWhitespace: true,
  minifySyntax: true,
  platform: 'node',
  target: 'node20.19',
  external: ['next', 'better-sqlite3', 'jschardet', 'koffi'],
};

// Without template literals, the raw text of a tagged one is a string too, which esbuild writes in ASCII.
const AS_SCRIPT = { format: 'cjs', supported: { 'dynamic-import': false, 'template-literal': false } };

/** esbuild leaves regular expressions as they are, and one Chinese character makes V8 keep the whole file as UTF-16. */
function escapeToAscii(name) {
  const file = path.join(ROOT, name);
  const escape = (whole, wide) => (wide ? `\\u${wide.charCodeAt(0).toString(16).padStart(4, '0')}` : whole);
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/\\[\0-\x7f]|\\?([^\0-\x7f])/g, escape));
}

/**
 * esbuild copies all the exports of a built-in module for each file that imports its default. This way it does so once,
 * without which `memory list` misses its target.
 */
const builtinsOnce = {
  name: 'builtins-once',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:(fs|os|path)$/ }, ({ path: name, kind, namespace }) =>
      kind === 'import-statement' && namespace === 'file' ? { path: name, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, async ({ path: name }) => ({
      contents: `export { ${Object.keys(await import(name))} } from '${name}';`,
    }));
  },
};

/**
 * What every command needs. Other packages go into vendor.cjs, which a quick command never reads. In one file,
 * `memory list` takes 3.2 times as long as bare node instead of 2.3, and misses its target.
 */
const START_UP_PACKAGES = /^(commander|yaml|get-east-asian-width)$/;
const vendored = new Set();
const vendorApart = {
  name: 'vendor-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^@?\w/ }, ({ path: name, kind }) => {
      const stays =
        kind === 'entry-point' || isBuiltin(name) || START_UP_PACKAGES.test(name) || COMMON.external.includes(name);
      return stays ? undefined : { path: `${name}.cjs`, namespace: 'vendor', pluginData: name };
    });
    bundler.onLoad({ filter: /./, namespace: 'vendor' }, ({ pluginData: name }) => {
      vendored.add(name);
      return { contents: `module.exports = require('./vendor.cjs')['${name}']();` };
    });
  },
};

/** Prisma ships its query compiler as Base64 in a script, which is slow to parse and then stays in memory. */
const wasmApart = {
  name: 'wasm-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /wasm-base64/ }, ({ path: name }) => ({ path: name, namespace: 'wasm' }));
    bundler.onLoad({ filter: /./, namespace: 'wasm' }, async ({ path: name }) => {
      fs.writeFileSync(path.join(ROOT, 'dist', 'query-compiler.wasm'), (await import(name)).wasm, 'base64');
      // Prisma passes it to Buffer.from, which takes bytes as well.
      const read = "readFileSync(packagePath('dist', 'query-compiler.wasm'))";
      const imports =
        "import { readFileSync } from 'node:fs'; import { packagePath } from './server/system/package-root.ts';";
      return { contents: `${imports} export const wasm = ${read};`, resolveDir: ROOT };
    });
  },
};

const workers = fs
  .readdirSync(path.join(ROOT, 'server'), { recursive: true })
  .filter((file) => file.endsWith('.worker.ts'))
  .map((file) => ({ in: path.join('server', file), out: path.basename(file, '.ts') }));

fs.rmSync(path.join(ROOT, 'dist'), { recursive: true, force: true });
fs.mkdirSync(path.join(ROOT, 'dist'));
await Promise.all([
  build({ ...COMMON, entryPoints: ['server/cli/cli.ts'], outfile: 'dist/cli.cjs', format: 'cjs' }),
  // One script that evaluates to a function, for server/cli/cli.ts to run. Modules in it still start on first import.
  build({
    ...COMMON,
    entryPoints: ['server/cli/main.ts'],
    outfile: 'dist/main.cjs',
    ...AS_SCRIPT,
    external: [...COMMON.external, './vendor.cjs'],
    define: { 'import.meta.url': '__moduleUrl' },
    banner: { js: '(function (require, __moduleUrl) {' },
    footer: { js: '})' },
    plugins: [wasmApart, builtinsOnce, vendorApart],
  }),
  build({
    ...COMMON,
    entryPoints: workers,
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    splitting: true,
    format: 'esm',
    plugins: [wasmApart],
    // Bundled CommonJS packages still call require for Node's own modules.
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
  }),
]);

const contents = [...vendored].map((name) => `exports['${name}'] = () => require('${name}');`).join('\n');
// A server parses this file at start and keeps its text, so here short names are worth more than readable stack traces.
const stdin = { contents, resolveDir: ROOT };
await build({ ...COMMON, ...AS_SCRIPT, minifyIdentifiers: true, stdin, outfile: 'dist/vendor.cjs' });
['dist/main.cjs', 'dist/vendor.cjs'].forEach(escapeToAscii);

// The first run fills the code cache, so let it be a typical one.
const home = fs.mkdtempSync(path.join(os.tmpdir(), 'memdesk-build-'));
fs.mkdirSync(path.join(home, 'memories'));
fs.writeFileSync(path.join(home, 'memories', 'MEMORY.md'), 'A note.\n§\n一条笔记。');
fs.writeFileSync(
  path.join(home, 'config.yaml'),
  '# A comment.\nmemory:\n  write_approval: on\n  provider: ""\ntoolsets:\n  - memory\n',
);
node(['dist/cli.cjs', 'memory', 'list', '--home', home], { stdout: 'ignore' });
fs.rmSync(home, { recursive: true });
