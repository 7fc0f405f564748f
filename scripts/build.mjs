// Builds whatever is missing or out of date. With --cli, it leaves the page alone.
import { node, whenStale } from './run.mjs';

const LOCK = 'package-lock.json';

await whenStale('prisma', { inputs: ['prisma/schema', LOCK], output: 'server/storage/generated/client.ts' }, () => {
  // Generating needs no schema engine, but Prisma downloads one unless it is told of some executable.
  const env = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };
  node(['node_modules/prisma/build/index.js', 'generate', '--schema', 'prisma/schema', '--no-hints'], {
    env,
    quiet: true,
  });
});

await whenStale(
  'cli',
  { inputs: ['server', 'scripts/bundle.mjs', LOCK], output: 'dist/cli.cjs' },
  () => import('./bundle.mjs'),
);

if (!process.argv.includes('--cli')) {
  const inputs = ['app', 'components', 'public', 'server/rules', 'server/api/bridge.ts', 'next.config.js', LOCK];
  await whenStale('page', { inputs, output: '.next/BUILD_ID' }, () => {
    console.error('Building the page. This can take a minute.');
    node(['node_modules/next/dist/bin/next', 'build'], { quiet: true });
  });
}
