import { devices } from '@playwright/test';

/** Another browser, 390 px wide, that takes the test's own certificate. */
export function newPhone(browser, sandbox) {
  const { userAgent } = devices['iPhone 14'];
  const options = { userAgent, viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
  return browser.newContext({ ...options, ignoreHTTPSErrors: true }).then((phone) => {
    sandbox.onRemove(() => phone.close());
    return phone;
  });
}

export async function signIn(phone, link) {
  const page = await phone.newPage();
  await page.goto(link);
  await page.getByRole('button', { name: /Sign in this browser/ }).tap();
  await page.getByRole('heading', { name: 'Overview' }).waitFor();
  return page;
}
