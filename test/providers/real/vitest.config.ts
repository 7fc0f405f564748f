import path from 'node:path';
import { defineConfig } from 'vitest/config';

const root = path.resolve(import.meta.dirname, '../../..');

export default defineConfig({
  root,
  resolve: { alias: { '@': root } },
  test: {
    include: ['test/providers/real/*.real.ts'],
    setupFiles: ['test/support/setup.ts'],
    globalSetup: ['test/providers/real/start-embedder.ts'],
    // One vendor's server at a time.
    fileParallelism: false,
    unstubGlobals: true,
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 60_000, interval: 500 } },
  },
});
