import { add, queueOf } from '../test/support/pending';
import { expect, expectAccessible, MEMORY, test, USER } from './support/fixtures';

const needsYou = (page) => page.locator('section', { has: page.getByRole('heading', { name: 'Needs you' }) });

test('lists what is broken, then what waits, then the fullest files', async ({ page, open, sandbox }) => {
  for (const [name, content] of Object.entries(queueOf(add('Likes tea.')))) sandbox.write(name, content);
  sandbox.write(MEMORY, 'a\n§ \nb');
  sandbox.write('active_profile', 'gone');
  sandbox.write('profiles/work/config.yaml', 'memory: [');
  sandbox.write(`profiles/work/${MEMORY}`, Buffer.from('\ufeffLikes tea.', 'utf16le'));
  for (let index = 0; index < 7; index++) {
    sandbox.write(`profiles/p${index}/config.yaml`, 'memory: {user_char_limit: 100}');
    sandbox.write(`profiles/p${index}/${USER}`, 'x'.repeat(85 + index * 2));
  }
  await open();
  const rows = needsYou(page).getByRole('listitem');
  await expect(rows).toContainText([
    '“gone” does not exist',
    'config.yaml cannot be read',
    'MEMORY.md is not UTF-8',
    'waiting for review',
    'several entries in MEMORY.md as one',
    'USER.md is 97% full',
  ]);
  await expect(rows).toHaveCount(9);
  await expect(page.getByText('Nothing needs you')).toBeHidden();
  await expectAccessible(page);
  await needsYou(page).getByRole('button', { name: 'Show all' }).click();
  await expect(rows.last()).toContainText('85% full');

  await page.getByRole('link', { name: 'config.yaml cannot be read' }).click();
  await expect(page.getByText('How the agent in profile work')).toBeVisible();
});
