import { add, queueOf } from '../test/support/pending';
import { addSystemctl } from '../test/support/systemctl';
import { addWebhook } from '../test/support/webhook';
import { expect, expectAccessible, MEMORY, store, test } from './support/fixtures';
import { newPhone, signIn } from './support/phone';
import { serveBehindNginx } from './support/servers';
import { reviewFromPhone } from './support/unattended';

test('a phone signs in by a code through nginx, follows changes live, and is locked when revoked', async ({
  page,
  browser,
  sandbox,
}) => {
  sandbox.write(MEMORY, 'Likes tea.');
  const { link, address } = await serveBehindNginx(sandbox);
  await page.goto(link.replace('/?', '/settings?'));
  await page.getByRole('button', { name: 'Sign in a phone' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('img', { name: /QR code/ })).toBeVisible();
  await expectAccessible(page);
  const code = await dialog.locator('pre').innerText();

  const phone = await newPhone(browser, sandbox);
  const stranger = await (await newPhone(browser, sandbox)).newPage();
  expect((await stranger.goto(`${address}/memory`)).status()).toBe(401);
  const screen = await signIn(phone, code);
  expect(await phone.cookies()).toMatchObject([{ domain: 'desk.localhost', secure: true, httpOnly: true }]);
  await expect(dialog).toContainText('Safari · iOS is signed in.');
  await stranger.goto(code);
  await stranger.getByRole('button', { name: /Sign in this browser/ }).tap();
  await expect(stranger.getByRole('alert')).toContainText('used or has expired');

  expect((await screen.goto(`${address}/sessions?q=${'茶'.repeat(1500)}`)).status()).toBe(200);
  await screen.goto(`${address}/memory`);
  await expect(screen.getByText('Likes tea.')).toBeVisible();
  for (const entry of ['用户住在上海。', 'Has a cat.']) {
    sandbox.write(MEMORY, store('Likes tea.', entry));
    await expect(screen.getByText(entry)).toBeVisible();
  }

  await dialog.getByRole('button', { name: 'Done' }).click();
  await page.getByRole('button', { name: 'Sign out Safari · iOS' }).click();
  await dialog.getByRole('button', { name: 'Sign out' }).click();
  await expect(screen.getByRole('heading', { name: /memdesk is locked/ })).toBeVisible();
  await expect(page.getByRole('list', { name: 'Signed-in browsers' }).getByRole('listitem')).toHaveText([
    /This browser/,
  ]);
});

test('a webhook is added, tested, changed and removed, and its failure shows on the Overview', async ({
  page,
  sandbox,
  open,
}) => {
  const hook = await addWebhook(sandbox);
  await page.setViewportSize({ width: 390, height: 844 });
  await open('/settings');
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'Add an address' }).click();
  await dialog.getByLabel('Address').fill(hook.url.replace('http://', ''));
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toContainText('That is no web address');
  await dialog.getByRole('radio', { name: 'Webhook' }).click();
  await dialog.getByLabel('Address').fill(hook.url);
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Save' }).click();

  const row = page.getByRole('list', { name: 'Notifications' }).getByRole('listitem').nth(1);
  hook.answer = [403];
  await row.getByRole('button', { name: 'Send a test' }).click();
  await expect(row).toContainText('refused the message with HTTP 403');
  await page.getByRole('link', { name: 'Overview' }).click();
  await page.getByRole('link', { name: /Notifications are not getting through/ }).click();
  await expect(row).toBeInViewport();
  await expectAccessible(page);

  hook.answer = [200];
  await row.getByRole('button', { name: 'Change' }).click();
  await dialog.getByLabel('Language of the messages').selectOption('zh');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await row.getByRole('button', { name: 'Send a test' }).click();
  await expect(row).not.toContainText('refused');
  expect(hook.received.at(-1).body.text).toContain('测试');
  await row.getByRole('button', { name: 'Remove' }).click();
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(row).toHaveCount(0);
});

test.describe('in Chinese', () => {
  test.use({ locale: 'zh-CN', permissions: ['notifications'] });

  test('the browser shows what is new, once, and quotes it only when asked', async ({ page, sandbox, open }) => {
    const [first, second, third] = Object.entries(queueOf(add('旧的。'), add('对花生过敏。'), add('住在上海。')));
    sandbox.write(...first);
    await open('/settings');
    const shown = () =>
      page.evaluate(async () => {
        const all = await (await navigator.serviceWorker.ready).getNotifications();
        return all.map(({ body, data }) => `${body} ${data.path}`).sort();
      });
    await page.getByRole('switch', { name: /在此浏览器中通知/ }).click();
    const expected = ['这是一条测试消息，以后的通知会发到这里。 /'];
    await expect.poll(shown).toEqual(expected);

    sandbox.write(...second);
    expected.push('有 1 条记忆写入等待审核。 /pending?profile=default&id=00000002');
    await expect.poll(shown).toEqual(expected.sort());
    await page.getByLabel('附上记忆内容').check();
    await expectAccessible(page);
    await page.reload();
    sandbox.write(...third);
    expected.push('有 1 条记忆写入等待审核。\n“住在上海。” /pending?profile=default&id=00000003');
    await expect.poll(shown).toEqual(expected.sort());
  });
});

test('the service is installed and removed from the page', async ({ page, sandbox, open }) => {
  test.skip(process.platform !== 'linux', 'Only systemctl has a stand-in.');
  addSystemctl(sandbox);
  await open('/settings');
  await page.getByRole('button', { name: 'Install the service' }).click();
  await expect(page.getByText('The service takes over when you stop')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Remove the service' }).click();
  await expect(page.getByText('memdesk stops when its terminal closes.')).toBeVisible();
  await page.getByRole('button', { name: 'Sign in a phone' }).click();
  await expect(page.getByRole('dialog')).toContainText('Only this machine can reach memdesk');
});

test("the real Hermes's skill patch reaches a webhook, and is approved and undone from a phone", async ({
  browser,
  sandbox,
}) => {
  const hook = await addWebhook(sandbox);
  const received = () => hook.received.map(({ body }) => ({ text: body.text, link: body.url }));
  await reviewFromPhone({ browser, sandbox }, { kind: 'webhook', url: hook.url }, received);
});
