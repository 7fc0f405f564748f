import fs from 'node:fs';
import { addSessions, chat, memoryCall, STARTED_AT } from '../test/support/state-db';
import { expect, expectAccessible, MEMORY, store, test } from './support/fixtures';

const HERON = ['Project heron uses Bun.', 'Project heron uses Redis 7.'];
const REPORTS = [
  'Reports are written in plain French, with a summary.',
  'Reports are written in French, with a summary',
];
const STEPS = 'To renew the certificate:\n1. Stop the proxy.\n2. Run certbot.\n3. Start the proxy.';
const FULL = store(...HERON, ...REPORTS, STEPS, 'Likes tea.');
const SKILL = 'skills/renew-certificate/SKILL.md';
const CLAIM = chat('a', 'Remember that the wiki listens on port 8090.', "Sure, I've saved that.");

function fill(sandbox) {
  sandbox.write(MEMORY, FULL);
  sandbox.write('config.yaml', 'memory:\n  memory_char_limit: 260\n');
}

test('a forgotten fact is traced to an empty claim and saved, by keyboard', async ({ page, sandbox, open }) => {
  addSessions(sandbox, [CLAIM]);
  await open('/doctor');
  const fact = page.getByRole('textbox', { name: 'A fact that the agent forgot' });
  await expect(page.getByText('Lost memories')).toBeVisible();
  await fact.press('Enter');
  await expect(page.getByText('Type a fact first.')).toBeVisible();
  await fact.fill('wiki port');
  await fact.press('Enter');

  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect(verdict.getByRole('heading', { name: 'Claimed, but not saved' })).toBeVisible();
  await expect(verdict.getByRole('link', { name: 'The assistant said' })).toHaveAttribute(
    'href',
    /session=a&message=2/,
  );
  await expectAccessible(page);
  await verdict.getByRole('textbox').press('Control+Enter');
  await expect(verdict.getByRole('heading', { name: 'Saved', exact: true })).toBeVisible();
  expect(sandbox.read(MEMORY)).toBe('The wiki listens on port 8090.');
  await page.goBack();
  await expect(fact).toHaveValue('');
  await expect(page.getByText('None detected.', { exact: true })).toBeVisible();
});

test('merges and a move to a skill take a store below 80%, and one undo takes it all back', async ({
  page,
  sandbox,
  open,
}) => {
  fill(sandbox);
  await open('/memory');
  await page.getByRole('button', { name: 'Make room' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('button', { name: 'Apply' })).toBeDisabled();
  await dialog.getByRole('checkbox', { name: /duplicate/ }).check();
  await dialog.getByRole('checkbox', { name: /procedure to a skill/ }).check();
  const merged = dialog.getByRole('textbox', { name: 'Merged text' }).last();
  await merged.fill('Reports: summary.');
  await expect(dialog.getByText(/No longer says: .*French/).first()).toBeVisible();
  await merged.fill('Write reports in plain French with a summary.');
  await expectAccessible(page);
  expect(sandbox.read(MEMORY)).toBe(FULL);
  await dialog.getByRole('button', { name: 'Apply' }).click();

  await expect(page.getByText('Made room: now 114/260.')).toBeVisible();
  expect(sandbox.read(MEMORY)).toBe(store(...HERON, 'Write reports in plain French with a summary.', 'Likes tea.'));
  expect(sandbox.read(SKILL)).toContain(STEPS);
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByText('The batch is undone.')).toBeVisible();
  expect([sandbox.read(MEMORY), fs.existsSync(sandbox.at(SKILL))]).toEqual([FULL, false]);

  await page.getByRole('radio', { name: 'History' }).click();
  await page.getByRole('listitem').filter({ hasText: 'made room' }).getByRole('button', { name: 'Restore…' }).click();
  await expect(dialog).toContainText('One entry goes back into its skill');
  await dialog.getByRole('button', { name: 'Restore' }).click();
  await expect(dialog).toBeHidden();
  expect([sandbox.read(MEMORY).includes(STEPS), sandbox.read(SKILL).includes(STEPS)]).toEqual([false, true]);
});

test('the Overview counts lost memories; one is dismissed, and one that does not fit is saved with a higher limit', async ({
  page,
  sandbox,
  open,
}) => {
  fill(sandbox);
  addSessions(sandbox, [CLAIM, { ...chat('b', '记住，车位是 B217。', '记住了。'), startedAt: STARTED_AT + 999 }]);
  await open('/');
  await page.getByRole('link', { name: /2 lost memories/ }).click();
  await page.getByRole('button', { name: 'Dismiss', exact: true }).first().click();
  await expect(page.getByRole('button', { name: '1 dismissed' })).toBeVisible();
  await expectAccessible(page);

  await page.getByRole('textbox', { name: 'Entry to save' }).fill('Docs site: use 8090 when connecting.');
  await page.getByRole('link', { name: 'You said' }).click();
  await expect(page).toHaveURL(/sessions/);
  await page.goBack();
  await page.getByRole('button', { name: 'Make room and save' }).click();
  await expect(page.getByRole('button', { name: 'Apply and save' })).toBeDisabled();
  await page.getByRole('checkbox', { name: 'Raise the limit to' }).check();
  await expect(page.getByText(/Adds up to 240 characters/)).toBeVisible();
  await page.getByRole('button', { name: 'Apply and save' }).click();
  await expect(page.getByText('None detected.', { exact: true })).toBeVisible();
  expect(sandbox.read(MEMORY)).toBe(store(FULL, 'Docs site: use 8090 when connecting.'));
});

test("an editor's draft that overflows is saved in Make room's batch", async ({ page, sandbox, open }) => {
  fill(sandbox);
  await open('/memory');
  await page
    .getByRole('button', { name: /^(Add|New) entry/ })
    .first()
    .click();
  await page.keyboard.insertText('The wiki listens on port 8090.');
  await page.getByRole('button', { name: 'Make room' }).click();
  await page.getByRole('checkbox', { name: /duplicate/ }).check();
  await page.getByRole('button', { name: 'Apply and save' }).click();
  await expect(page.getByText(/Made room/)).toBeVisible();
  await expect(page.getByRole('textbox')).toHaveCount(0);
  expect(sandbox.read(MEMORY)).toContain('port 8090');
});

test('Escape leaves a text box of Make room before it closes the dialog', async ({ page, sandbox, open }) => {
  fill(sandbox);
  await open('/memory');
  await page.getByRole('button', { name: 'Make room' }).click();
  const merged = page.getByRole('dialog').locator('textarea').first();
  await merged.fill('改了很久的一段话');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeFocused();
  await expect(merged).toHaveValue('改了很久的一段话');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  expect(sandbox.read(MEMORY)).toBe(FULL);
});

test('an entry links to the message that wrote it', async ({ page, sandbox, open }) => {
  sandbox.write(MEMORY, 'Likes tea.');
  const messages = memoryCall({ action: 'add', target: 'memory', content: 'Likes tea.' }, { success: true });
  addSessions(sandbox, [{ id: 'tea', startedAt: STARTED_AT, messages }]);
  await open('/memory');
  await expect(page.getByRole('link', { name: 'Saved by Hermes' })).toHaveAttribute('href', /session=tea&message=1/);
});

test("the demo's doctor works in Chinese on a phone", async ({ page, open }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  const server = await open('/doctor', ['--demo']);
  await page.context().addCookies([{ name: 'memdesk_locale', value: 'zh', url: server.origin }]);
  await page.reload();
  await expect(page.getByRole('list', { name: '丢失的记忆' }).getByRole('textbox')).toHaveCount(3);
  await expectAccessible(page);
  await page.getByRole('textbox', { name: '智能体忘掉的事' }).fill('车位在哪里');
  await page.getByRole('button', { name: '诊断' }).click();
  await expect(page.getByRole('heading', { name: '说记住了，其实没存' })).toBeVisible();
  await expectAccessible(page);
});

test('Make room leaves an edit that is in conflict in the draft', async ({ page, sandbox, open }) => {
  fill(sandbox);
  await open('/memory');
  await page.getByRole('listitem').filter({ hasText: 'Likes tea.' }).getByRole('button', { name: 'Edit' }).click();
  await page.getByLabel('Entry text').fill('Likes jasmine tea.');
  sandbox.write(MEMORY, FULL.replace('Likes tea.', 'Likes hot tea.'));
  await expect(page.getByText('1 conflict to settle')).toBeVisible();
  await page.getByRole('button', { name: 'Make room' }).click();
  await page.getByRole('checkbox', { name: /duplicate/ }).check();
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByText(/Made room/)).toBeVisible();
  await expect(page.getByLabel('Entry text')).toHaveValue('Likes jasmine tea.');
});
