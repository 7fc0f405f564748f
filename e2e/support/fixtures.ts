import AxeBuilder from '@axe-core/playwright';
import { expect, test as base } from '@playwright/test';
import { createSandbox } from '../../test/support/sandbox';

export { MEMORY, store, USER } from '../../test/support/sandbox';
export { expect };

/**
 * `sandbox` is an empty temporary home to write files into. `open('/memory')` serves it with the built CLI,
 * signs in and goes there. A script error, or a request to any other server, fails the test.
 */
export const test = base.extend({
  sandbox: async ({}, use) => {
    const sandbox = createSandbox();
    await use(sandbox);
    await sandbox.remove();
  },
  open: async ({ page, sandbox }, use) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      const isFault =
        ['error', 'warning'].includes(message.type()) && !message.text().includes('Failed to load resource');
      if (isFault) faults.push(message.text());
    });
    await use(async (path = '/', args = [], options = {}) => {
      const server = await sandbox.serve(args, options);
      page.on('request', (request) => {
        if (/^https?:/.test(request.url()) && !request.url().startsWith('http://127.0.0.1:'))
          faults.push(request.url());
      });
      const url = new URL(path, server.origin);
      url.searchParams.set('token', new URL(server.link).searchParams.get('token'));
      await page.goto(url.href);
      return server;
    });
    expect(faults).toEqual([]);
  },
});

/** The page as it stands passes axe and does not scroll sideways. */
export async function expectAccessible(page) {
  // A toast may come or go while axe runs. This stops it from fading, which axe would read as low contrast.
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await page.waitForFunction(() =>
    document
      .getAnimations()
      .every((animation) => animation.playState !== 'running' || animation.effect.getTiming().iterations === Infinity),
  );
  // No page has frames, so axe needs no second page to gather their results in.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  const { violations } = await axe.analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(' | ')}`)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth)).toBeLessThanOrEqual(0);
}

/** The server does its work, but the page gets no answer from this procedure until the returned function is called. */
export async function holdAnswer(page, procedure) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(
    (url) => url.pathname.includes(procedure),
    async (route) => {
      const response = await route.fetch();
      await released;
      await route.fulfill({ response });
    },
  );
  return () => (release(), page.unrouteAll({ behavior: 'wait' }));
}
