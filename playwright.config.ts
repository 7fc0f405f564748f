import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/browser.mjs';

export default defineConfig({
  testDir: 'e2e',
  testIgnore: process.env.WITH_NTFY ? [] : 'ntfy.spec.ts',
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: {
    locale: 'en-US',
    viewport: { width: 1280, height: 860 },
    launchOptions: { executablePath: findChromium() },
  },
});
