import fs from 'node:fs';
import { add, batch, idOf, patch, queueOf, remove, replace, staged } from '../test/support/pending';
import { expect, expectAccessible, holdAnswer, MEMORY, store, test, USER } from './support/fixtures';

const HOST = 'The build host is elm. It reboots on Sundays. Its disks are mirrored.';
const ENTRIES = [HOST, 'Fern uses Rust.', 'Fern uses SQLite.', '照片每周日备份。'];
const LONG = `Choir practice is on Thursdays ${'and it always runs late '.repeat(4)}`.trim();
const HOME = {
  'config.yaml': 'memory:\n  memory_char_limit: 200\n',
  [MEMORY]: store(...ENTRIES),
};
const QUEUE = queueOf(
  add('Plays the oboe.', 'user'),
  batch(remove('Rust'), replace('SQLite', 'Fern uses Rust and SQLite.')),
  replace('elm', 'The build host is oak.'),
  replace('is elm', HOST.replace('elm', 'oak')),
  remove('the fax machine'),
  add(LONG),
);

function fill(sandbox, ...sets) {
  for (const [name, content] of sets.flatMap((files) => Object.entries(files))) sandbox.write(name, content);
}

const review = (page) => page.getByRole('region', { name: 'Review' });
const rows = (page) => page.getByRole('list', { name: 'Pending writes' }).getByRole('button');

/** Waits until the page shows this record and is done with the last one. */
async function expectCurrent(page, number) {
  await expect(review(page)).toContainText(idOf(number));
  await expect(page.locator('main [aria-busy]')).toHaveCount(0);
}

async function tabTo(page, target) {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 60; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press('Tab');
  }
  throw new Error('Tab never reached it.');
}

test('clears a queue by keyboard alone, then undoes an approval and a rejection', async ({ page, sandbox, open }) => {
  fill(sandbox, HOME, QUEUE);
  await open('/pending');
  await expect(page).toHaveTitle('(6) Pending · memdesk');
  await expectCurrent(page, 1);
  await page.keyboard.press('a');
  await expectCurrent(page, 2);
  await page.keyboard.press('a');

  await expectCurrent(page, 3);
  await expect(page.getByText('2 proposals for one entry')).toBeVisible();
  await expect(review(page)).toContainText(
    'You would lose:It reboots on Sundays.Is this part still there in the new text?Its disks are mirrored.',
  );
  await expectAccessible(page);
  for (const key of 'jkja') await page.keyboard.press(key);

  await expectCurrent(page, 5);
  await expect(rows(page).first()).toContainText('Stale');
  await page.keyboard.press('r');
  await expectCurrent(page, 6);
  await page.keyboard.press('e');
  await expect(page.getByRole('button', { name: 'Approve with edits' })).toBeDisabled();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('Choir: Thursdays.');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expectCurrent(page, 3);
  await page.keyboard.press('r');

  await expect(page.getByText('Nothing is waiting')).toBeVisible();
  await expect(page).toHaveTitle('Pending · memdesk');
  const kept = [HOST.replace('elm', 'oak'), 'Fern uses Rust and SQLite.', ENTRIES[3]];
  expect(sandbox.read(MEMORY)).toBe(store(...kept, 'Choir: Thursdays.'));
  expect(sandbox.read(USER)).toBe('Plays the oboe.');

  await page.keyboard.press('u');
  await expectCurrent(page, 3);
  await tabTo(page, page.getByRole('radio', { name: /Waiting/ }));
  await page.keyboard.press('ArrowRight', { delay: 100 });
  await tabTo(page, page.getByRole('list', { name: 'Decisions' }).getByRole('button', { name: 'Undo' }).first());
  await page.keyboard.press('Enter');
  await expect(page).toHaveTitle('(2) Pending · memdesk');
  expect(sandbox.read(MEMORY)).toBe(store(...kept));
  for (const name of [3, 6].map((number) => `pending/memory/${idOf(number)}.json`))
    expect(sandbox.read(name)).toBe(QUEUE[name]);
  await expectAccessible(page);
});

test('keeps the rest of an entry, re-aims a stale write and makes room', async ({ page, sandbox, open }) => {
  const queue = queueOf(
    replace('elm', 'The build host is oak.'),
    replace('照片每周五备份', '照片每天备份。'),
    add(LONG),
  );
  fill(sandbox, HOME, queue);
  await open('/pending');
  const approve = page.getByRole('button', { name: 'Approve with edits' });
  await page.getByRole('button', { name: 'Keep the rest' }).click();
  await approve.click();

  await expectCurrent(page, 2);
  await page.getByRole('button', { name: 'Use this one' }).click();
  await expect(review(page).locator('del').last()).toHaveText('周日');
  await expectAccessible(page);
  await approve.click();

  await expectCurrent(page, 3);
  await page.getByRole('button', { name: 'See suggestions' }).click();
  await expect(page.getByRole('dialog')).toContainText('MEMORY.md');
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Make room' }).click();
  const other = (text) =>
    page.getByRole('list', { name: 'Other entries' }).getByRole('listitem').filter({ hasText: text });
  await other('Rust').getByRole('button', { name: 'Remove' }).click();
  await expect(approve).toBeDisabled();
  await other('It reboots on Sundays').getByRole('button', { name: 'Shorten' }).click();
  await page.getByRole('textbox', { name: 'Shortened entry' }).fill('Host: oak.');
  await expectAccessible(page);
  await approve.click();
  await expect(page.getByText('Nothing is waiting')).toBeVisible();
  expect(sandbox.read(MEMORY)).toBe(store('Host: oak.', 'Fern uses SQLite.', '照片每天备份。', LONG));
});

test('approves all but the risky, names what is left, and rejects the stale and a selection', async ({
  page,
  sandbox,
  open,
}) => {
  fill(sandbox, HOME, QUEUE);
  await open('/pending');
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'Approve all' }).click();
  await expect(dialog.getByRole('list', { name: '2 skipped' })).toContainText('Loses text');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Approve 2' }).click();
  await expect(dialog.getByRole('listitem')).toContainText(['Skipped', 'Skipped', 'No entry holds', 'over the limit']);
  await dialog.getByRole('button', { name: 'Done' }).click();

  await page.getByRole('button', { name: 'Reject all stale' }).click();
  await dialog.getByRole('button', { name: 'Reject 1' }).click();
  await expect(dialog).toHaveCount(0);
  await page
    .getByRole('checkbox', { name: /^Select:/ })
    .first()
    .click();
  await page
    .getByRole('checkbox', { name: /^Select:/ })
    .last()
    .click({ modifiers: ['Shift'] });
  await page.keyboard.press('r');
  await dialog.getByRole('button', { name: 'Reject 3' }).click();
  await expect(page.getByText('Nothing is waiting')).toBeVisible();
  expect(sandbox.read(MEMORY)).toBe(store(HOST, 'Fern uses Rust and SQLite.', ENTRIES[3]));
});

test('decides nothing unseen: not by a double click, nor after the CLI took the item away', async ({
  page,
  sandbox,
  open,
}) => {
  fill(sandbox, { [MEMORY]: 'Likes tea.' }, queueOf(patch('tea', 'green tea'), add('Second.'), add('Third.')));
  await open('/pending');
  const approve = page.getByRole('button', { name: 'Approve', exact: true });
  await approve.dblclick();
  await expectCurrent(page, 2);
  // The second half of a slow double click, which lands on the next item's button.
  await approve.dispatchEvent('click', { detail: 2 });

  expect((await sandbox.cli(['pending', 'reject', idOf(2)])).code).toBe(0);
  await expect(page.getByText('That write is no longer waiting')).toBeVisible();
  await page.keyboard.press('a');
  await page.keyboard.press('j');
  await expectCurrent(page, 3);
  expect(sandbox.read(MEMORY)).toBe('Likes green tea.');
});

test('refuses an approval of an entry that changed behind the page, and keeps an edit through it', async ({
  page,
  sandbox,
  open,
}) => {
  fill(sandbox, { [MEMORY]: 'Host is elm.' }, queueOf(replace('elm', 'Host is oak.')));
  const agentWritesFirst = (route) => {
    sandbox.write(MEMORY, 'Host is elm. Its key is in the safe.');
    return route.continue();
  };
  await page.route('**/pending.approve*', agentWritesFirst, { times: 1 });
  await open('/pending');
  await expectCurrent(page, 1);
  await page.keyboard.press('a');
  await expect(page.getByText('changed after you saw it')).toBeVisible();
  await expect(review(page)).toContainText('Is this part still there in the new text?Its key is in the safe.');

  await page.keyboard.press('e');
  await page.keyboard.type(' Mine.');
  sandbox.write(MEMORY, 'Host is elm, in rack 4.');
  await page.getByRole('combobox', { name: 'Entry to replace' }).selectOption({ label: 'Host is elm, in rack 4.' });
  await page.getByRole('button', { name: 'Approve with edits' }).click();
  await expect.poll(() => sandbox.read(MEMORY)).toBe('Host is oak. Mine.');
});

test('keeps an unsaved edit through another tab, a reload, a slip and a decision made elsewhere', async ({
  page,
  sandbox,
  open,
}) => {
  fill(sandbox, queueOf(add('Likes tea.')));
  await open('/pending');
  await expectCurrent(page, 1);
  await page.keyboard.press('e');
  await page.keyboard.type(' 不加糖。');
  const field = page.getByRole('textbox', { name: 'New entry' });
  await page.getByRole('radio', { name: 'Decided' }).click();
  await expect(page.getByText('No decisions yet')).toBeVisible();
  await page.getByRole('radio', { name: /Waiting/ }).click();
  await expect(field).toHaveValue('Likes tea. 不加糖。');
  await page.reload();
  await page.getByRole('button', { name: 'Discard edits' }).click();
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(field).toHaveValue('Likes tea. 不加糖。');

  await sandbox.cli(['pending', 'reject', idOf(1)]);
  await expect(page.getByText(`Your edit of ${idOf(1)} was not saved`)).toBeVisible();
  await expect(page.getByText('Likes tea. 不加糖。')).toBeVisible();
  await sandbox.cli(['pending', 'undo']);
  await page.getByRole('button', { name: 'Approve with edits' }).click();
  await expect(page.getByText('Approved and saved')).toBeVisible();
  await expect(page.getByText('was not saved')).toHaveCount(0);
  expect(sandbox.read(MEMORY)).toBe('Likes tea. 不加糖。');
});

test("counts another profile's new write at once, and leads to it from the Overview", async ({
  page,
  sandbox,
  open,
}) => {
  sandbox.write('profiles/work/config.yaml', '');
  await open('/');
  await expect(page).toHaveTitle('Overview · memdesk');
  const [record] = Object.values(staged(idOf(1), add('<img src=x onerror=alert(1)>')));
  sandbox.write(`profiles/work/pending/memory/${idOf(1)}.json`, record);
  await expect(page.getByRole('navigation').getByRole('link', { name: 'Pending 1' })).toBeVisible();
  await page.getByRole('link', { name: /1 write is waiting for review in work, the oldest from .+ ago/ }).click();
  await expect(review(page)).toContainText('<img src=x onerror=alert(1)>');
});

test('shows bad records, skills and a leftover claim in Chinese on a phone', async ({
  page,
  context,
  sandbox,
  open,
}) => {
  const [claimed] = Object.values(staged(idOf(9), add('Fern uses Rust.')));
  fill(sandbox, HOME, QUEUE, staged(idOf(8), { action: 'delete', name: 'tea' }, { subsystem: 'skills' }), {
    [`pending/memory/${idOf(7)}.json`]: '{"id": "0000',
    [`pending/memory/${idOf(9)}.applying.json`]: claimed,
  });
  await page.setViewportSize({ width: 390, height: 800 });
  await context.addCookies(
    Object.entries({ memdesk_locale: 'zh', memdesk_theme: 'dark' }).map(([name, value]) => ({
      name,
      value,
      url: 'http://127.0.0.1',
    })),
  );
  await open(`/pending?id=${idOf(8)}`);
  await expect(page.getByRole('heading', { name: '删除技能 tea' })).toBeVisible();
  await page.keyboard.press('j');
  await expect(page.getByText('多半是写到一半中断了')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: '丢弃' }).click();
  await expect.poll(() => fs.existsSync(sandbox.at(`pending/memory/${idOf(9)}.applying.json`))).toBe(false);
});

test('renders only the rows in view of a thousand, and follows the keys down the list', async ({
  page,
  sandbox,
  open,
}) => {
  fill(sandbox, queueOf(...Array.from({ length: 1000 }, (_, index) => add(`Note ${index + 1}.`))));
  await open('/pending');
  await expectCurrent(page, 1);
  for (let presses = 0; presses < 30; presses++) await page.keyboard.press('j');
  await expect(rows(page).filter({ hasText: 'Note 31.' })).toBeInViewport();
  expect(await rows(page).count()).toBeLessThan(40);
  await expect(page).toHaveURL(new RegExp(`id=${idOf(31)}`));
});

test('Approve all shows its combined size, and u takes back all of it and nothing else', async ({
  page,
  sandbox,
  open,
}) => {
  fill(sandbox, { [MEMORY]: 'Likes tea.' }, queueOf(add('Earlier.'), add('One.'), add('Two.', 'user'), add('Three.')));
  await open('/pending');
  await expectCurrent(page, 1);
  await page.keyboard.press('a');
  await expectCurrent(page, 2);
  await page.getByRole('button', { name: 'Approve all' }).click();
  const size = String(store('Likes tea.', 'Earlier.', 'One.', 'Three.').length);
  await expect(page.getByRole('dialog').getByRole('meter').first()).toHaveAttribute('aria-valuenow', size);
  await page.getByRole('button', { name: 'Approve 3' }).click();
  await expect(page.getByRole('button', { name: 'Undo' })).toBeVisible();
  await expect(page.getByRole('dialog')).toBeHidden();
  await page.keyboard.press('u');
  await expect(rows(page)).toHaveCount(3);
  expect([sandbox.read(MEMORY), sandbox.read(USER)]).toEqual([store('Likes tea.', 'Earlier.'), '']);
});

test('a move to another page outlasts the cursor that is still being written to the address', async ({
  page,
  sandbox,
  open,
}) => {
  fill(sandbox, HOME, QUEUE);
  await open('/pending');
  await expectCurrent(page, 1);
  await page.route(/\/sessions\?.*_rsc/, async (route) => {
    await page.keyboard.press('j');
    await expectCurrent(page, 2);
    // Longer than the cursor waits before it writes.
    await page.waitForTimeout(600);
    await route.continue();
  });
  await page.getByRole('link', { name: 'Sessions', exact: true }).click();
  await expect(page).toHaveURL(/\/sessions/);
  await page.goBack();
  await expectCurrent(page, 1);
  await page.keyboard.press('j');
  await expect(page).toHaveURL(new RegExp(idOf(2)));
});

test('a decision and its undo do not wait for the check-up of a proposal', async ({ page, sandbox, open }) => {
  fill(sandbox, HOME, queueOf(add('Plays the oboe.', 'user'), add('Likes tea.', 'user'), add('Has a cat.', 'user')));
  const answer = await holdAnswer(page, 'checkup.proposal');
  await open('/pending');
  for (const [key, before, after] of [
    ['a', 1, 2],
    ['r', 2, 3],
    ['u', 3, 2],
  ]) {
    await expectCurrent(page, before);
    await page.keyboard.press(key);
    await expectCurrent(page, after);
  }
  expect(sandbox.read(USER)).toBe('Plays the oboe.');
  await answer();
});
