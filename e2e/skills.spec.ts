import { patchTea, skillQueue, TEA } from '../test/support/skills';
import { expect, expectAccessible, MEMORY, store, test } from './support/fixtures';

const MAIN = 'skills/tea/SKILL.md';
const button = (scope, name) => scope.getByRole('button', { name, exact: true });

test('approves a patch on a phone, confirms a guess, edits a third, and undoes from history', async ({
  page,
  sandbox,
  open,
}) => {
  const queue = skillQueue(
    patchTea('Boil', 'Heat'),
    patchTea('3. Steep for three minutes.', '3. Steep briefly.'),
    patchTea('80 度', '75 度'),
  );
  for (const [name, content] of Object.entries({ [MAIN]: TEA, ...queue })) sandbox.write(name, content);
  await page.setViewportSize({ width: 390, height: 800 });
  const { origin } = await open('/pending?id=skills/00000001');
  const review = page.getByRole('region', { name: 'Review' });
  await expect(review.getByRole('group', { name: 'tea/SKILL.md' })).toContainText('Heat the water');
  await expectAccessible(page);
  await button(review, 'Approve').click();
  await expect(review).toContainText('only a guess');
  await button(review, 'Apply it there').click();
  await expect(review).toContainText('00000003');
  await button(review, 'Edit').click();
  const text = review.getByRole('textbox');
  await expect(text).toHaveValue(/Heat the water[^]*Steep briefly[^]*75 度/);
  await text.fill((await text.inputValue()).replace('75 度', '70 度'));
  await page.keyboard.press('Control+Enter');
  await expect.poll(() => sandbox.read(MAIN)).toContain('70 度');

  await page.goto(`${origin}/memory?target=skills`);
  const changes = page.getByRole('list', { name: 'History' }).getByRole('listitem');
  await expect(changes).toHaveCount(3);
  await expectAccessible(page);
  await button(changes.last(), 'Undo').click();
  await expect.poll(() => sandbox.read(MAIN)).toBe(TEA.replace('for 3 minutes', 'briefly').replace('80', '70'));
});

test('keeps a draft of SOUL.md when the file changes under it, and shows what it costs', async ({
  page,
  sandbox,
  open,
}) => {
  sandbox.write('SOUL.md', 'Be brief.\n');
  await open('/memory?target=soul');
  await page.getByRole('textbox').fill('请用中文回答。');
  sandbox.write('SOUL.md', 'Be kind.\n');
  await button(page, 'Go on with my text').click();
  await expect(page.getByRole('group', { name: 'SOUL.md' })).toContainText('Be kind.');
  await expectAccessible(page);
  await button(page, 'Save').click();
  await expect.poll(() => sandbox.read('SOUL.md')).toBe('请用中文回答。');
  await page.getByRole('radio', { name: 'What the model sees' }).click();
  await expect(page.getByRole('list', { name: 'Parts of the prompt' })).toContainText('7 chars');
});

test('says what is new since the last visit, and a mark on the chart opens that change to undo it', async ({
  page,
  sandbox,
  open,
}) => {
  sandbox.write(MEMORY, store('Likes tea.', 'Lives in Lyon.'));
  await open();
  const news = page.getByRole('group', { name: 'Since you last looked' });
  const marks = page.getByRole('toolbar', { name: 'Writes to MEMORY.md' }).getByRole('button');
  await expect(news).toContainText('Added 0');
  sandbox.write(MEMORY, store('Likes tea.', 'Lives in Lyon.', '每周三学大提琴。'));
  await expect(news).toContainText('Added 1');
  await page.reload();
  await expect(news).toContainText('Added 1');

  // The hour passes on another page: an Overview that is still open would note that it is on screen.
  await page.goto(`${new URL(page.url()).origin}/settings`);
  await page.clock.setFixedTime(Date.now() + 3_600_000);
  sandbox.write(MEMORY, store('Likes tea.', '每周三学大提琴。'));
  await page.getByRole('link', { name: 'Overview' }).click();
  await expect(news).toContainText(/Since you last looked.*Added 0.*Removed 1/);
  await expect(marks).toHaveCount(2);
  await expectAccessible(page);
  await button(news, 'Removed 1').click();
  await expect(page.getByRole('dialog')).toContainText('Lives in Lyon.');
  await page.keyboard.press('Escape');

  await marks.last().click();
  const dialog = page.getByRole('dialog', { name: 'A change to memory' });
  await button(dialog, 'Earlier').click();
  await expect(dialog).toContainText('大提琴');
  await button(dialog, 'Later').click();
  await expect(dialog).toContainText('Lyon');
  await button(dialog, 'Undo').click();
  await expect.poll(() => sandbox.read(MEMORY)).toContain('Lyon');
  await page.keyboard.press('Escape');
  await button(news, 'Mark as seen').click();
  await expect(news).toContainText('Removed 0');
});

test('turns a review off, and clones the profile with that setting', async ({ page, sandbox, open }) => {
  const { origin } = await open('/settings');
  await page.getByLabel('Steps between reviews of skills').fill('0');
  await page.keyboard.press('Enter');
  await expect(page.getByText('It applies to new sessions')).toBeVisible();
  await page.goto(origin);
  await button(page, 'New profile').click();
  await page.getByLabel('Name').fill('trial');
  await page.getByLabel('Start from').selectOption('default');
  await button(page, 'Create profile').click();
  await expect(page.getByRole('heading', { name: 'What profile trial has learnt' })).toBeVisible();
  expect(sandbox.read('profiles/trial/config.yaml')).toContain('creation_nudge_interval: 0');
});
