import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    include: ['{server,components,test}/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    // The default leaves one core free, which on two cores doubles the time.
    maxWorkers: '100%',
    // Generous, because many tests start real processes. No test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
