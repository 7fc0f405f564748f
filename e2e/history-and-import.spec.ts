import fs from 'node:fs';
import { button, card, cards, NOTES } from './support/editor';
import { expect, expectAccessible, MEMORY, store, test, USER } from './support/fixtures';

async function choose(page, name) {
  await button(page, 'Import, export and erase').click();
  await page.getByRole('menuitem', { name }).click();
}

test.beforeEach(({ sandbox }) => sandbox.write(MEMORY, store(...NOTES)));

test('makes room for a move and for an import, from their dialogs', async ({ page, open, sandbox }) => {
  sandbox.write('config.yaml', 'memory: {user_char_limit: 40}');
  sandbox.write(USER, 'Lives in Leith, by the harbour.');
  const raiseLimit = async (waiting, limit) => {
    await page.getByRole('dialog').getByRole('button', { name: 'Make room' }).click();
    const room = page.getByRole('dialog', { name: /room/i });
    await expect(room).toContainText(waiting);
    await room.getByRole('textbox', { name: 'New limit' }).fill(limit);
    await room.getByRole('button', { name: /^Apply/ }).click();
    await expect(room).toBeHidden();
  };
  await open('/memory');
  await button(card(page, 'tea'), 'More').click();
  await page.getByRole('menuitem', { name: 'Copy or move' }).click();
  await expect(page.getByText('It does not fit there, by 17 characters')).toBeVisible();
  await raiseLimit(NOTES[2], '60');
  await button(page, 'Move').click();
  await expect(cards(page)).toHaveCount(2);

  await choose(page, 'Import');
  const file = { name: 'USER (1).md', mimeType: 'text/plain', buffer: Buffer.from('喜欢喝茶。') };
  await page.getByLabel('File to import').setInputFiles(file);
  await raiseLimit('喜欢喝茶。', '90');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  expect(sandbox.read(USER)).toBe(store('Lives in Leith, by the harbour.', NOTES[2], '喜欢喝茶。'));
});

test('moves an entry, then undoes and restores from history', async ({ page, open, sandbox }) => {
  await open('/memory');
  await button(card(page, 'tea'), 'More').click();
  await page.getByRole('menuitem', { name: 'Copy or move' }).click();
  await button(page, 'Move').click();
  await expect(cards(page)).toHaveCount(2);
  expect(sandbox.read(USER)).toBe(NOTES[2]);

  sandbox.write(MEMORY, store(NOTES[0], NOTES[1], 'Later'));
  await page.getByRole('radio', { name: 'History' }).click();
  const revision = (text) => page.getByRole('list', { name: 'History' }).locator('> li', { hasText: text });
  await expect(revision('Hermes or another program')).toContainText('Later');
  await expectAccessible(page);
  await expect(revision('moved entries')).toContainText('And in default · USER.md');
  await button(revision('moved entries'), 'Undo').dblclick();
  // The second half of a slow double click lands on whichever Undo is there by then.
  await button(revision('undid a change'), 'Undo').dispatchEvent('click', { detail: 2 });
  await expect(revision('moved entries')).toContainText('Undone');
  await expect(revision('undid a change')).toHaveCount(1);
  expect([sandbox.read(MEMORY), sandbox.read(USER)]).toEqual([store(...NOTES, 'Later'), '']);

  await button(revision('First seen'), 'Restore…').click();
  await expect(page.getByRole('dialog')).toContainText('Later');
  await button(page, 'Restore').click();
  await expect(revision('restored an earlier state')).toBeVisible();
  expect(sandbox.read(MEMORY)).toBe(store(...NOTES));
});

test('names the encoding of an import, and takes another', async ({ page, open, sandbox }) => {
  await open('/memory');
  await choose(page, 'Import');
  // One character of Big5 is also one of GBK.
  const buffer = Buffer.from('bfdf', 'hex');
  await page.getByLabel('File to import').setInputFiles({ name: 'USER.md', mimeType: 'text/plain', buffer });
  await expect(page.getByLabel('Read it as')).toHaveValue('gb18030');
  await page.getByLabel('Read it as').selectOption('big5');
  await expect(page.getByRole('dialog')).toContainText('貓');
  await button(page, 'Import').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(sandbox.read('memories/USER.md')).toContain('貓');
});

test('exports, imports with a preview, and erases a secret', async ({ page, open, sandbox }) => {
  await open('/memory');
  const [download] = await Promise.all([page.waitForEvent('download'), choose(page, 'Export both files')]);
  const buffer = fs.readFileSync(await download.path());
  sandbox.write(MEMORY, 'The PIN is 884422');
  await expect(cards(page)).toHaveCount(1);

  await choose(page, 'Import');
  await page.getByLabel('File to import').setInputFiles({ name: 'export.json', mimeType: 'application/json', buffer });
  await page.getByRole('radio', { name: 'Replace it' }).click();
  await expect(page.getByRole('dialog')).toContainText('3 to add, 1 to remove');
  await button(page, 'Import').click();
  await expect(cards(page)).toHaveCount(3);

  await choose(page, 'Erase a secret');
  await page.getByLabel('Text to erase').fill('884422');
  await button(page, 'Find it').click();
  await button(page, 'Erase for good').dispatchEvent('click', { detail: 2 });
  await expect(page.getByText('memdesk has it in 1 record.')).toBeVisible();
  await button(page, 'Erase for good').click();
  await expect(page.getByText('Erased from 1 record.')).toBeVisible();
  await button(page, 'Done').click();
  await page.getByRole('radio', { name: 'History' }).click();
  await expect(page.getByText('The PIN is [erased]').first()).toBeVisible();
});

test('one Undo takes an import out of both files', async ({ page, open, sandbox }) => {
  await open('/memory');
  const content = { format: 'memdesk-memory', version: 1, stores: { memory: ['A note'], user: ['A habit'] } };
  await choose(page, 'Import');
  const buffer = Buffer.from(JSON.stringify(content));
  await page.getByLabel('File to import').setInputFiles({ name: 'export.json', mimeType: 'application/json', buffer });
  await button(page, 'Import').click();
  await expect(cards(page)).toHaveCount(4);
  expect(sandbox.read(USER)).toBe('A habit');
  await button(page, 'Undo').click();
  await expect(cards(page)).toHaveCount(3);
  expect([sandbox.read(MEMORY), sandbox.read(USER)]).toEqual([store(...NOTES), '']);
});

test('neither Undo nor Restore writes the blank of an erased text', async ({ page, open, sandbox }) => {
  sandbox.write(MEMORY, store(NOTES[0], 'The PIN is 884422'));
  await sandbox.cli(['memory', 'remove', 'PIN']);
  await sandbox.cli(['memory', 'erase', '884422']);
  await open('/memory?view=history');
  await button(page, 'Undo').click();
  await expect(page.getByText('holds a text that was erased')).toBeVisible();
  await button(page, 'Restore…').click();
  await expect(page.getByRole('dialog')).toContainText('Left out, because a text in it was erased');
  await button(page, 'Restore').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(sandbox.read(MEMORY)).toBe(NOTES[0]);
});
