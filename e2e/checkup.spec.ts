import { pendingFile } from '../test/support/pending-file';
import { expect, expectAccessible, MEMORY, store, test, USER } from './support/fixtures';

const OLD = 'Likes maps; the wiki listens on port 8080; logs rotate weekly.';
const LOG = 'Renamed the branches, rebased them and pushed.';
const NOTES = store(OLD, 'User plays the oboe.', LOG);

test('the Overview counts findings; one is moved and undone, and one is kept', async ({ page, sandbox, open }) => {
  sandbox.write(MEMORY, NOTES);
  await open('/');
  await page.getByRole('link', { name: /2 check-up findings/ }).click();
  await page.getByRole('button', { name: /Move to USER.md/ }).click();
  await expect(page.getByRole('list', { name: '1 check-up finding' })).toBeVisible();
  expect([sandbox.read(MEMORY), sandbox.read(USER)]).toEqual([store(OLD, LOG), 'User plays the oboe.']);
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByRole('list', { name: '2 check-up findings' })).toBeVisible();
  expect([sandbox.read(MEMORY), sandbox.read(USER)]).toEqual([NOTES, '']);

  await page.getByRole('listitem').filter({ hasText: LOG }).getByRole('button', { name: 'Keep' }).click();
  await page.getByText('Kept (1)').click();
  await expect(page.getByRole('button', { name: 'List it again' })).toBeVisible();
  await expectAccessible(page);
});

test('a contradicted fact corrects one clause of its entry', async ({ page, sandbox, open }) => {
  sandbox.write(MEMORY, OLD);
  await open('/doctor?fact=the+wiki+listens+on+port+8090');
  await expect(page.getByRole('heading', { name: 'Memory says otherwise' })).toBeVisible();
  await expect(page.getByText('Judged by words alone')).toBeVisible();
  await page.getByRole('button', { name: 'Replace the entry' }).click();
  await expect(page.getByRole('heading', { name: 'Saved', exact: true })).toBeVisible();
  expect(sandbox.read(MEMORY)).toBe(OLD.replace('8080', '8090'));
});

test('the inbox shows the entry that a write disputes, and keeps the rest of a removal', async ({
  page,
  sandbox,
  open,
}) => {
  sandbox.write(MEMORY, OLD);
  const files = {
    ...pendingFile('0000000a', { action: 'add', target: 'memory', content: 'The wiki listens on port 8090.' }, 1e9),
    ...pendingFile('0000000b', { action: 'remove', target: 'memory', old_text: 'Likes maps' }, 1e9 + 1),
  };
  for (const [name, text] of Object.entries(files)) sandbox.write(name, text);
  await open('/pending');
  await expect(page.getByRole('status').filter({ hasText: 'Memory says otherwise' })).toContainText('port 8080');
  await page.getByRole('button', { name: 'Reject' }).last().click();
  await page.getByRole('button', { name: 'Keep the rest' }).click();
  await page.getByRole('button', { name: 'Approve with edits' }).click();
  await expect.poll(() => sandbox.read(MEMORY)).toBe('The wiki listens on port 8080; logs rotate weekly.');
});

test('a download that fails is explained, and words stay in use', async ({ page, open }) => {
  await open('/settings', [], { env: { HF_ENDPOINT: 'not an address' } });
  await page.getByRole('button', { name: /^Install \(1\.\d GiB\)/ }).click();
  await expect(page.getByText(/could not be downloaded/)).toBeVisible();
  await expect(page.getByRole('listitem').filter({ hasText: 'In use' })).toContainText('Words');
  await page.getByRole('button', { name: 'Set up' }).click();
  await expect(page.getByRole('dialog')).toContainText('your memory entries');
  await expectAccessible(page);
});

test("the demo's check-up works in Chinese on a phone", async ({ page, open }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  const server = await open('/checkup', ['--demo']);
  await page.context().addCookies([{ name: 'memdesk_locale', value: 'zh', url: server.origin }]);
  await page.reload();
  for (const kind of ['密码或密钥', '矛盾', '重复', '已过期', '任务流水', '放错文件'])
    await expect(page.getByText(kind, { exact: true })).toBeVisible();
  await expectAccessible(page);
});
