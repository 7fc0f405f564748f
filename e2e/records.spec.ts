import fs from 'node:fs';
import { expect, expectAccessible, MEMORY, test } from './support/fixtures';

const KEY = 'ghp_' + 'a1B2c3D4e5'.repeat(4).slice(0, 36);

test('erasing an entry suggests its secret, shows what would change and takes it out of memory', async ({
  page,
  sandbox,
  open,
}) => {
  await sandbox.cli(['memory', 'add', `Old token: ${KEY}`]);
  sandbox.write(MEMORY, `Deploy with ${KEY} on Fridays.`);
  await open('/memory');
  await page.getByRole('button', { name: 'Import, export and erase' }).click();
  await page.getByRole('menuitem', { name: 'Erase a secret' }).click();
  await page.getByLabel('Text to erase').fill(sandbox.read(MEMORY));
  await page.getByRole('button', { name: 'Find it' }).click();
  await page.getByRole('button', { name: KEY }).click();
  await expect(page.getByRole('list', { name: 'What changes' })).toContainText('Old token: [erased]');
  await expect(page.getByRole('list', { name: 'Entries in memory' })).toContainText(
    'will read:Deploy with on Fridays.',
  );
  await page.setViewportSize({ width: 390, height: 600 });
  await expect(page.getByLabel('Also take it out of the memory')).toBeInViewport();
  await expectAccessible(page);
  expect(sandbox.read(MEMORY)).toContain(KEY);
  await page.getByRole('button', { name: 'Erase for good' }).click();
  await expect(page.getByText('Erased from 2 records.')).toBeVisible();
  expect(sandbox.read(MEMORY)).toBe('Deploy with on Fridays.');
});

test('the Overview asks about a profile that was restored from a copy', async ({ page, sandbox, open }) => {
  await sandbox.cli(['profile', 'create', 'work']);
  await sandbox.cli(['memory', 'add', 'Stand-up is at ten.', '-p', 'work']);
  fs.cpSync(sandbox.at('profiles/work'), `${sandbox.root}/copy`, { recursive: true });
  fs.rmSync(sandbox.at('profiles/work'), { recursive: true });
  fs.renameSync(`${sandbox.root}/copy`, sandbox.at('profiles/work'));
  const { api } = await open('/');
  await page.getByRole('link', { name: /Records of an earlier profile “work”/ }).click();
  await expect(page.getByRole('list', { name: 'Records of earlier profiles' })).toBeInViewport();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'It is today’s “work”' }).click();
  await expect(page.getByText('“work” has its earlier records back')).toBeVisible();
  expect((await api('GET', '/profiles/work/history?target=memory')).body.revisions[0].cause).toBe('edit');
});
