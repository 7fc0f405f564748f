import { calling } from '../test/support/real-hermes';
import { addRealInstall, EARLIER_VERSION, HERMES_VERSION } from '../test/support/real-install';
import { expect, expectAccessible, MEMORY, store, test } from './support/fixtures';

const SLOW = { timeout: 300_000 };
test.describe.configure({ timeout: 900_000 });

test('beside a real chat: edit, approve, search, update and roll back, and Hermes still works', async ({
  page,
  sandbox,
  open,
}) => {
  sandbox.write(MEMORY, store('Backups run at 02:00.', 'The NAS is called attic.'));
  const hermes = await addRealInstall(sandbox);
  const config = `${sandbox.read('config.yaml')}memory:\n  write_approval: true\n`;
  sandbox.write('config.yaml', config);
  const chat = await hermes.openChat();
  await chat.say('Tell me about the zeppelin museum');
  await hermes.python(
    `from tools.memory_tool import MemoryStore, memory_tool
store = MemoryStore()
store.load_from_disk()
memory_tool(action="add", target="memory", content=given, store=store)`,
    '用户住在上海。',
  );

  await open('/memory');
  await page.getByRole('listitem').filter({ hasText: 'Backups' }).getByRole('button', { name: 'Edit' }).click();
  await page.locator('textarea:focus').fill('Backups run at 03:30.');
  await page.keyboard.press('Control+s');
  await expect(page.getByText('Saved.')).toBeVisible();

  await page.getByRole('link', { name: /^Pending/ }).click();
  await page.getByRole('button', { name: /^Approve(?! all)/ }).click();
  const memory = store('Backups run at 03:30.', 'The NAS is called attic.', '用户住在上海。');
  await expect.poll(() => sandbox.read(MEMORY)).toBe(memory);

  await page.getByRole('link', { name: 'Sessions', exact: true }).click();
  await page.getByRole('searchbox').fill('zeppelin');
  await expect(page.locator('mark').first()).toHaveText('zeppelin');

  await page.getByRole('link', { name: 'Update', exact: true }).click();
  await expect(page.getByText(`(pid ${chat.pid})`)).toBeVisible(SLOW);
  await page.getByRole('button', { name: 'Update now' }).click();
  await expect(page.getByRole('heading', { name: `Updated to ${HERMES_VERSION}` })).toBeVisible(SLOW);
  expect(sandbox.read('config.yaml')).toBe(config.replace('_config_version: 32', '_config_version: 33'));
  await expect(page.getByRole('button', { name: /Show all \d+ options/ })).toBeVisible();
  await expect(page.getByLabel(/^Value for/)).toHaveCount(0);
  await expectAccessible(page);
  await page.getByRole('button', { name: /Show all \d+ options/ }).click();
  await expect(page.getByLabel(/^Value for/).first()).toBeVisible();

  await page.getByRole('button', { name: 'Roll back…' }).click();
  await page.getByRole('button', { name: 'Roll back', exact: true }).click();
  await expect(page.getByRole('heading', { name: `Rolled back to ${EARLIER_VERSION}` })).toBeVisible(SLOW);
  expect(sandbox.read('config.yaml')).toBe(config);

  const command = calling('terminal', { command: 'echo $((6 * 7))' });
  expect(JSON.parse((await chat.say(command)).toolResult).output).toBe('42');
  const turn = await hermes.turn(command);
  expect(JSON.parse(turn.toolResult).output).toBe('42');
  expect(turn.prompt).toContain(memory);
});
