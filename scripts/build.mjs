// Builds whatever is missing or out of date. With --cli, it leaves the page alone.
import fs from 'node:fs';
import path from 'node:path';
import { node, ROOT, whenStale } from './run.mjs';

const LOCK = 'package-lock.json';

await whenStale('prisma', { inputs: ['prisma/schema', LOCK], output: 'server/storage/generated/client.ts' }, () => {
  // Generating needs no schema engine, but Prisma downloads one unless it is told of some executable.
  const env = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };
  node(['node_modules/prisma/build/index.js', 'generate', '--schema', 'prisma/schema', '--no-hints'], { env });
});

await whenStale('cli', { inputs: ['server', 'scripts/build.mjs', LOCK], output: 'dist/cli.js' }, buildServer);

if (!process.argv.includes('--cli')) {
  const inputs = ['app', 'components', 'server/rules', 'server/api/bridge.ts', 'next.config.js', LOCK];
  await whenStale('page', { inputs, output: '.next/BUILD_ID' }, () =>
    node(['node_modules/next/dist/bin/next', 'build']),
  );
}

/** The CLI, with the services and the API inside it, and dist/NAME.worker.js for each NAME.worker.ts. */
async function buildServer() {
  const { build } = await import('esbuild');
  const workers = fs
    .readdirSync(path.join(ROOT, 'server'), { recursive: true })
    .filter((file) => file.endsWith('.worker.ts'))
    .map((file) => ({ in: path.join('server', file), out: path.basename(file, '.ts') }));
  fs.rmSync(path.join(ROOT, 'dist'), { recursive: true, force: true });
  await build({
    absWorkingDir: ROOT,
    entryPoints: [{ in: 'server/cli/cli.ts', out: 'cli' }, ...workers],
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    minifyWhitespace: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    external: ['next', 'better-sqlite3', 'koffi'],
    // Bundled CommonJS packages still call require for Node's own modules.
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
  });
}
