import { connectMcp } from '../test/support/mcp';
import { expect, expectAccessible, MEMORY, test } from './support/fixtures';

const add = (content) => ({ target: 'memory', action: 'add', content });

test("with approval on, an agent's write appears in the open page, and is saved only once approved", async ({
  page,
  sandbox,
  open,
}) => {
  sandbox.write('config.yaml', 'memory:\n  write_approval: true\n');
  sandbox.write(MEMORY, 'Berth 12.');
  await open('/pending');
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();

  const { call } = await connectMcp(sandbox, { name: 'scout' });
  expect(await call('memory', add('The ferry leaves at 07:40.'))).toMatchObject({ staged: true });
  await expect(page.getByText('The ferry leaves at 07:40.').first()).toBeVisible();
  await expect(page.getByText('scout').first()).toBeVisible();
  expect(sandbox.read(MEMORY)).toBe('Berth 12.');

  await page.getByRole('button', { name: /^Approve( a)?$/ }).click();
  await expect.poll(() => sandbox.read(MEMORY)).toBe('Berth 12.\n§\nThe ferry leaves at 07:40.');
});

test('the set-up on the page starts a working server, whose lease shows at once and can be released', async ({
  page,
  sandbox,
  open,
}) => {
  await open('/connect?client=json');
  const launch = JSON.parse(await page.locator('pre').innerText()).mcpServers.memdesk;
  await expectAccessible(page);
  await page.getByRole('radio', { name: 'Access' }).click();
  await expect(page.getByText('No agent holds the lease.')).toBeVisible();

  const scout = await connectMcp(sandbox, {
    name: '<b>scout</b>',
    launch: { ...launch, env: { ...launch.env, HOME: sandbox.root } },
  });
  const rival = await connectMcp(sandbox, { name: 'rival' });
  await scout.call('memory', add('One.'));
  await expect(page.getByRole('list', { name: 'Lease' })).toContainText('<b>scout</b>');
  expect(await rival.call('memory', add('Two.'))).toMatchObject({ code: 'lease_held' });
  await page.getByRole('button', { name: 'Release' }).click();
  await expect(page.getByText('No agent holds the lease.')).toBeVisible();
  expect(await rival.call('memory', add('Two.'))).toMatchObject({ code: 'ok' });

  await page.getByRole('switch', { name: 'Allow sharing' }).click();
  await expect.poll(async () => (await scout.call('memory', add('Three.'))).code).toBe('ok');
  await expectAccessible(page);
});

test('a token is shown once, names its agent in history, and can be granted more or revoked', async ({
  page,
  sandbox,
  open,
}) => {
  sandbox.write('profiles/work/.env', '');
  const server = await open('/connect?view=access');
  await page.getByRole('button', { name: 'New token' }).click();
  await page.getByLabel('Agent’s name').fill('小助手');
  await page.keyboard.press('Enter');
  const token = await page.getByText(/^mda_\S+$/).innerText();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Done' }).click();
  expect(await page.content()).not.toContain(token);

  const tool = (name, body) => server.api('POST', `/profiles/default/tools/${name}`, body, token);
  await tool('memory', add('Saved with a token.'));
  await page.getByRole('checkbox', { name: 'work' }).click();
  await expect.poll(async () => (await tool('session_search', { profile: 'work' })).body.success).toBe(true);

  await page.getByRole('button', { name: 'Revoke 小助手' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByText('No tokens yet')).toBeVisible();
  expect((await tool('memory', add('Too late.'))).status).toBe(401);
  await page.goto(`${server.origin}/memory?view=history`);
  await expect(page.getByRole('list', { name: 'History' })).toContainText('小助手');
});

test('the API reference filters, opens from a link, and fits a phone in Chinese', async ({ page, open }) => {
  const server = await open('/connect?view=api');
  await page.getByRole('searchbox').fill('tools/memory');
  await expect(page.getByRole('button', { name: /^(GET|POST) / })).toHaveCount(1);
  await page.getByRole('button', { name: /^POST / }).click();
  await expect(page.locator('pre')).toContainText(`${server.origin}/api/v1/profiles/default/tools/memory`);
  await page.getByRole('button', { name: 'operations' }).click();
  await expect(page.getByText('matched_entry')).toBeVisible();
  await expectAccessible(page);

  await page.context().addCookies([{ name: 'memdesk_locale', value: 'zh', url: server.origin }]);
  await page.setViewportSize({ width: 390, height: 800 });
  await page.reload();
  await expect(page.getByRole('heading', { name: '请求体' })).toBeVisible();
  await expectAccessible(page);
  for (const view of ['配置', '权限']) {
    await page.getByRole('radio', { name: view }).click();
    await expect(page.getByRole('status', { name: '加载中' })).toHaveCount(0);
    await expectAccessible(page);
  }
});

test('an export is imported from the page with its bad line named, and its session can be deleted', async ({
  page,
  open,
}) => {
  await open('/sessions');
  const line = JSON.stringify({
    id: 'kiln',
    title: 'Firing day',
    started_at: 1_772_000_000,
    messages: [{ role: 'user', content: 'Is the kiln hot?' }],
  });
  await page.getByRole('button', { name: 'Import' }).click();
  await page
    .getByLabel('JSONL file')
    .setInputFiles({ name: 'export.jsonl', mimeType: 'text/plain', buffer: Buffer.from(`${line}\n{oops\n`) });
  await page.getByRole('dialog').getByRole('button', { name: 'Import' }).click();
  await expect(page.getByRole('dialog')).toContainText('Line 2: It is not valid JSON.');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Done' }).click();

  await page.getByText('Firing day').click();
  await page.getByRole('button', { name: 'Delete session' }).click();
  await page.getByRole('button', { name: 'Delete for good' }).click();
  await expect(page.getByText('Firing day')).toHaveCount(0);
});
