import os from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    projects: [
      { extends: true, test: { name: 'unit', include: ['{server,components}/**/*.test.ts'] } },
      { extends: true, test: { name: 'integration', include: ['test/**/*.test.ts'], testTimeout: 600_000 } },
    ],
    setupFiles: ['test/support/setup.ts'],
    // Many tests wait for a lock or a process, so one worker more than there are cores keeps them all busy.
    maxWorkers: os.availableParallelism() + 1,
    // Loading the services and Prisma again for each file would cost more than most files do.
    isolate: false,
    unstubEnvs: true,
    unstubGlobals: true,
    // Generous, because many tests start real processes. No test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
