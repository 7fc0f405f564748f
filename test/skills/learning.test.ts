import { expect, it } from 'vitest';
import { resolveProfile } from '@/server/hermes/profiles';
import { readLearning } from '@/server/services/home/read-learning';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { observeProfile } from '@/server/services/memory/history/observe-store';
import { approvePending } from '@/server/services/pending/approve-pending';
import { MEMORY, store, testHome } from '../support/home';
import { add, idOf, queueOf } from '../support/pending';
import { TEA } from '../support/skills';

const profile = 'default';
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

it("charts each write by its writer, and lists as news only others' changes since a time", async () => {
  const home = testHome({ 'skills/tea/SKILL.md': TEA, ...queueOf(add('Approved.'), add('Waits.')) });
  const on = (days, more = {}) => ({ ...home.ctx, now: () => daysAgo(days), ...more });
  const hermesWrites = (days, ...entries) => {
    home.write(MEMORY, store(...entries));
    return readLearning(on(days), { profile, days: 30 });
  };
  expect(await hermesWrites(60, 'Likes tea.')).toMatchObject({ added: [], skills: [] });
  await hermesWrites(50, 'Likes tea.', 'The wiki is on port 80.');
  await hermesWrites(9, 'Likes tea.', 'The wiki is on port 80.', 'Seen already.');
  home.write('skills/tea/SKILL.md', `${TEA}More.`);
  await hermesWrites(4, 'The wiki is on port 8090.', 'Seen already.');
  await applyToolPayload(on(3), profile, add('Mine.'));
  await approvePending(on(2), { profile, id: idOf(1) });
  await applyToolPayload(on(1, { actor: { kind: 'agent', name: 'coder' } }), profile, add('喜欢绿茶。'));

  const learnt = await readLearning(home.ctx, { profile, days: 30, since: daysAgo(5).toISOString() });
  expect(learnt.stores[0].points.map(({ writer, used }) => [writer, used])).toEqual([
    ['outside', 36],
    ['outside', 52],
    ['outside', 41],
    ['owner', 49],
    ['approval', 61],
    ['agent', [...home.read(MEMORY)].length],
  ]);
  expect(learnt).toMatchObject({
    added: [{ after: '喜欢绿茶。' }],
    rewritten: [{ before: 'The wiki is on port 80.', after: 'The wiki is on port 8090.' }],
    removed: [{ before: 'Likes tea.', revision: learnt.stores[0].points[2].id }],
    skills: ['tea'],
    waiting: 1,
  });
  const { stdout } = await home.cli(['learning', '--days', '5']);
  expect(stdout).toMatch(/Removed: 1\n.*Likes tea\.\nSkills changed: 1 tea\nWaiting: 1/);
  expect((await home.cli(['learning', '--since', '2026-02-30'])).code).toBe(2);
});

it('thins out many writes, but keeps the rare writer and the last state, and says when it stopped counting', async () => {
  const { ctx, write } = testHome();
  for (let index = 0; index < 250; index++) {
    write(MEMORY, 'x'.repeat(index + 1));
    await observeProfile(ctx, resolveProfile(ctx.home, profile));
    if (index === 100) await applyToolPayload(ctx, profile, add('Mine.'));
  }
  const { stores, truncated } = await readLearning(ctx, { profile, days: 1 });
  const { points } = stores[0];
  expect(points.length).toBeLessThanOrEqual(120);
  expect([points.filter(({ writer }) => writer === 'owner').length, points.at(-1).used, truncated]).toEqual([
    1,
    250,
    true,
  ]);
});
