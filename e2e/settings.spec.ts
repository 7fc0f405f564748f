import { expect, expectAccessible, holdAnswer, MEMORY, test } from './support/fixtures';

const CONFIG = '# mine\n_config_version: 31\nmemory:\n  write_approval: false # for now\n';

test('changes a switch and a limit, and restores the first file', async ({ page, sandbox, open }) => {
  sandbox.write('config.yaml', CONFIG);
  sandbox.write(MEMORY, 'Likes tea.');
  await open('/settings');
  const approval = page.getByRole('switch', { name: 'Ask before writing memory' });
  await approval.click();
  await expect(approval).toBeChecked();
  await expect(page.getByText('It applies from the next write')).toBeVisible();

  const limit = page.getByRole('textbox', { name: 'MEMORY.md limit' });
  await limit.fill('lots');
  await expect(page.getByText('Enter a whole number')).toBeVisible();
  await limit.fill('4');
  await expect(page.getByText('The file is 6 characters over this limit')).toBeVisible();
  await limit.fill('４，０００');
  await limit.press('Enter');
  await expect(limit).toHaveValue('4000');
  await page.getByRole('switch', { name: 'Give the agent its memory tool' }).press('Space');
  const edited = `${CONFIG.replace('false', 'true')}  memory_char_limit: 4000\nagent:\n  disabled_toolsets: [memory]\n`;
  await expect.poll(() => sandbox.read('config.yaml')).toBe(edited);

  const oldest = page.getByRole('listitem').filter({ hasText: 'Before changing “Ask before writing memory”' });
  await oldest.getByRole('button', { name: 'Restore' }).press('Enter');
  await expect(page.getByRole('dialog')).toContainText('takes those later changes back');
  await expect(page.getByRole('dialog')).toContainText('MEMORY.md limit');
  await page.getByRole('dialog').getByRole('button', { name: 'Restore' }).click();
  await expect(approval).not.toBeChecked();
  expect(sandbox.read('config.yaml')).toBe(CONFIG);
  await expectAccessible(page);
});

test('warns that a broken config turns approval off, and edits nothing', async ({ page, sandbox, open }) => {
  sandbox.write('config.yaml', 'memory:\n  write_approval: [true\n');
  await page.setViewportSize({ width: 390, height: 800 });
  await open('/settings');
  const warning = page.getByText('Hermes will start with its defaults and with approval off');
  await expect(warning).toBeVisible();
  await expect(page.getByRole('switch', { name: 'Ask before writing memory' })).toBeDisabled();
  await expectAccessible(page);
  await page.getByRole('navigation').getByRole('link', { name: 'Pending' }).click();
  await expect(page.getByRole('heading', { name: 'Pending' })).toBeVisible();
  await expect(warning).toBeVisible();
});

test('keeps what is typed into a limit while it is saved', async ({ page, sandbox, open }) => {
  await open('/settings');
  const limit = page.getByRole('textbox', { name: 'MEMORY.md limit' });
  await limit.fill('3,000');
  const answer = await holdAnswer(page, 'settings.update');
  await limit.press('Enter');
  await page.keyboard.type('0');
  await answer();
  await expect(page.locator('[data-sonner-toast]')).toBeVisible();
  await expect(limit).toHaveValue('3,0000');
  expect(sandbox.read('config.yaml')).toContain('memory_char_limit: 3000\n');
});
