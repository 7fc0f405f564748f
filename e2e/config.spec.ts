import { expect, expectAccessible, test } from './support/fixtures';

const CONFIG = 'terminal:\n  cwd: "." # here\nplatform_toolsets:\n  cli: [web]\n  discord: [web]\n';

test('repairs a damaged value, and gives platforms the memory tool back', async ({ page, sandbox, open }) => {
  sandbox.write('config.yaml', CONFIG);
  await sandbox.cli(['settings', 'set', 'memory-approval', 'on']);
  sandbox.write('config.yaml', `${CONFIG.replace('"."', '.nan')}other: 1\nother: .nan\n`);
  await open('/doctor');
  await expect(page.getByText('has other twice, on lines 6 and 7')).toBeVisible();
  await expect(page.getByText('no backup shows what it was')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Put the value back' }).click();
  await expect.poll(() => sandbox.read('config.yaml')).toContain(CONFIG);
  await page.getByRole('listitem').filter({ hasText: 'toolsets for cli' }).getByRole('button').click();
  await expect(page.getByText('toolsets for cli')).toBeHidden();

  await page.getByRole('navigation').getByRole('link', { name: 'Settings' }).click();
  await expect(page.getByText('Lines 6 and 7 of config.yaml both set other')).toBeVisible();
  await page.getByRole('button', { name: 'Turn it on for discord' }).click();
  await expect.poll(() => sandbox.read('config.yaml')).toContain(CONFIG.replaceAll('[web]', '[web, memory]'));
});

test("adds memdesk to Hermes's own servers, and takes it back", async ({ page, sandbox, open }) => {
  const servers = 'mcp_servers:\n  notes:\n    command: notes-server\n';
  sandbox.write('config.yaml', servers);
  await open('/connect');
  await expect(page.getByText('paste this under mcp_servers, which is on line 1')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Add it for me' }).click();
  await expect(page.getByText('memdesk is in ')).toBeVisible();
  expect(sandbox.read('config.yaml')).toContain(`${servers}  memdesk:\n`);
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByRole('button', { name: 'Add it for me' })).toBeVisible();
  expect(sandbox.read('config.yaml')).toBe(servers);
});
