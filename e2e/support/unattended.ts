import { addHermes, calling } from '../../test/support/real-hermes';
import { patchTea, TEA } from '../../test/support/skills';
import { expect, expectAccessible } from './fixtures';
import { newPhone, signIn } from './phone';
import { serveBehindNginx } from './servers';

const SKILL = 'skills/drinks/tea/SKILL.md';

/**
 * With no page open the real Hermes stages a skill patch, which is then approved and undone from a phone, through nginx.
 * `received` gives the `text` and `link` of each notification that reached `channel`.
 */
export async function reviewFromPhone({ browser, sandbox }, channel, received) {
  sandbox.write(SKILL, TEA);
  sandbox.write('config.yaml', 'skills:\n  write_approval: true\n');
  const hermes = await addHermes(sandbox);
  const skillAsRead = async () =>
    JSON.parse((await hermes.turn(calling('skill_view', { name: 'tea' }))).toolResult).content;
  const { api, address } = await serveBehindNginx(sandbox);
  await api('POST', '/notifications/channels', channel);
  const phone = await newPhone(browser, sandbox);
  await (await signIn(phone, (await api('POST', '/browsers/pair', {})).body.url)).close();

  await hermes.turn(calling('skill_manage', patchTea('Steep for 3 minutes.', 'Steep for 5 minutes.')));
  await expect.poll(received).toHaveLength(1);
  const [{ text, link }] = await received();
  expect([text, new URL(link).origin]).toEqual(['1 skill write is waiting for review.', address]);
  expect(sandbox.read(SKILL)).toBe(TEA);

  // From another site, as from ntfy's own page, which tests the cookie's SameSite.
  const page = await phone.newPage();
  await page.setContent(`<a href="${link}">Open</a>`);
  await page.getByRole('link').tap();
  const diff = page.getByRole('group', { name: 'tea/SKILL.md' });
  await expect(diff).toContainText(/Steep for 3 minutes\..*Steep for 5 minutes\./);
  await expect(diff).toBeInViewport();
  await expectAccessible(page);
  await page.getByRole('button', { name: /^Approve(?! all)/ }).tap();
  await expect(page.getByText('Approved.')).toBeVisible();
  expect(await skillAsRead()).toBe(TEA.replace('3 minutes', '5 minutes'));

  await page.getByRole('radio', { name: 'Decided' }).tap();
  await page.getByRole('main').getByRole('button', { name: 'Undo' }).tap();
  await expect(page.getByText('It is back in the queue')).toBeVisible();
  expect([sandbox.read(SKILL), await skillAsRead()]).toEqual([TEA, TEA]);
}
