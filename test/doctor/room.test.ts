import fs from 'node:fs';
import { expect, test } from 'vitest';
import { memoryLockPath } from '@/server/hermes/memory-file';
import { resolveProfile } from '@/server/hermes/profiles';
import { validateSkill } from '@/server/hermes/skills';
import { makeRoom } from '@/server/services/checkup/room/make-room';
import { planRoom } from '@/server/services/checkup/room/plan-room';
import { roomInput } from '@/server/services/checkup/room/schemas';
import { undoRoom } from '@/server/services/checkup/room/undo-room';
import { eraseText } from '@/server/services/erase/erase-text';
import { awaitOpenActions } from '@/server/services/memory/actions/journal';
import { undoChange } from '@/server/services/memory/history/undo-change';
import { listSkillHistory } from '@/server/services/skills/list-history';
import { undoSkillChange } from '@/server/services/skills/undo-change';
import { withLock } from '@/server/system/lock';
import { faultAt } from '../support/faults';
import { MEMORY, snapshot, store, testHome } from '../support/home';

const HERON = ['Project heron uses Bun.', 'Project heron uses Redis 7.'];
const STEPS = 'To renew the certificate:\n1. Stop the proxy.\n2. Run certbot.\n3. Start the proxy.';
const BEFORE = store(HERON[0], STEPS, 'Likes tea.', HERON[1]);
const SKILL = 'skills/renew-certificate/SKILL.md';
const CONFIG = '# mine\nmemory:\n  memory_char_limit: 150\n';
const NEW = { action: 'add', content: 'The wiki listens on port 8090.' };
const STORE = { profile: 'default', target: 'memory' };

const MERGES = [{ entries: HERON, text: 'Project heron uses Bun; Redis 7.' }];
const SKILLS = [
  { entry: STEPS, name: 'renew-certificate', description: 'Use when you need to renew the certificate.' },
];

function fullHome(files = {}) {
  const home = testHome({ [MEMORY]: BEFORE, 'config.yaml': CONFIG, ...files });
  const apply = (choices = {}) =>
    makeRoom(home.ctx, roomInput.parse({ ...STORE, merges: MERGES, skills: SKILLS, ...choices }));
  return { ...home, apply, hasSkill: () => fs.existsSync(home.at(SKILL)) };
}

test('a plan changes nothing', async () => {
  const home = fullHome();
  const before = snapshot(home.root);
  expect(await planRoom(home.ctx, { ...STORE, operations: [NEW] })).toMatchObject({
    used: 149,
    usedAfter: 182,
    merges: [],
    skills: SKILLS,
    raise: { limit: 500, addedChars: 350, addedTokens: 88 },
  });
  expect(snapshot(home.root)).toEqual(before);
});

test('the proposals, a higher limit and the write that did not fit are one batch with one undo', async () => {
  const home = fullHome();
  const result = await home.apply({ operations: [NEW], limit: 300 });
  expect(home.read(MEMORY)).toBe(store('Project heron uses Bun; Redis 7.', 'Likes tea.', NEW.content));
  expect(home.read(SKILL)).toContain(STEPS);
  validateSkill({ name: 'renew-certificate', content: home.read(SKILL) });
  expect(result.limit).toBe(300);

  expect(await undoRoom(home.ctx, { profile: 'default', force: false })).toMatchObject({
    removedSkills: ['renew-certificate'],
  });
  expect([home.read(MEMORY), home.read('config.yaml'), home.hasSkill()]).toEqual([BEFORE, CONFIG, false]);
  await expect(undoRoom(home.ctx, { profile: 'default', force: false })).rejects.toMatchObject({
    code: 'room_batch_not_found',
  });
});

test("history's undo removes the skill too, and undoing that undo writes it again", async () => {
  const home = fullHome();
  await home.apply();
  const undone = await undoChange(home.ctx, { profile: 'default', force: false });
  expect([home.read(MEMORY), home.hasSkill()]).toEqual([BEFORE, false]);
  await undoChange(home.ctx, { profile: 'default', id: undone.revision, force: false });
  expect(home.read(MEMORY)).not.toContain(STEPS);
  expect(home.read(SKILL)).toContain(STEPS);
});

test("the skills' history names the batch, and its undo and redo move the entry too", async () => {
  const home = fullHome();
  const history = async () => (await listSkillHistory(home.ctx, { profile: 'default', of: 'all', limit: 9 })).changes;
  const undo = async (id, force = false) => (await undoSkillChange(home.ctx, { profile: 'default', id, force })).change;
  await history();
  await home.apply();
  const [made, after] = [await history(), home.read(MEMORY)];
  expect(made).toMatchObject([{ cause: 'make_room', actor: { kind: 'owner' } }]);
  const undone = await undo(made[0].id);
  expect([home.read(MEMORY), home.hasSkill()]).toEqual([BEFORE, false]);
  await undo(undone);
  expect([home.read(MEMORY), home.hasSkill()]).toEqual([after, true]);
  expect((await history()).map((row) => row.undone)).toEqual([false, true, false]);

  home.write(SKILL, `${home.read(SKILL)}4. Check the date.\n`);
  await expect(undo(made[0].id)).rejects.toMatchObject({ code: 'skill_changed' });
  expect(home.read(MEMORY)).toBe(after);
  await undo(made[0].id, true);
  expect([home.read(MEMORY), home.hasSkill()]).toEqual([BEFORE, false]);
});

test('an undo keeps a skill and a limit that have changed since, and what the agent added', async () => {
  const home = fullHome();
  const { id } = await home.apply({ limit: 300 });
  home.write(SKILL, `${home.read(SKILL)}4. Check the date.\n`);
  home.write('config.yaml', CONFIG.replace('150', '400'));
  home.write(MEMORY, store(home.read(MEMORY), 'Added by the agent.'));
  expect(await undoRoom(home.ctx, { profile: 'default', id, force: false })).toMatchObject({
    keptSkills: ['renew-certificate'],
    limit: 400,
  });
  expect(home.read(MEMORY)).toBe(store(BEFORE, 'Added by the agent.'));
});

test('a batch that only raised the limit can be undone', async () => {
  const home = fullHome();
  await home.apply({ merges: [], skills: [], limit: 500 });
  await undoRoom(home.ctx, { profile: 'default', force: false });
  expect(home.read('config.yaml')).toBe(CONFIG);
});

const named = (name, description = 'Use for certificates.') => ({ skills: [{ entry: STEPS, name, description }] });

test.each([
  ['skill_exists', named('taken')],
  ['skill_invalid', named('../escape')],
  ['skill_invalid', named('long', 'x'.repeat(61))],
  ['over_budget', { skills: [], operations: [NEW] }],
  ['stale_entry', { remove: ['Likes coffee.'] }],
  ['missing_content', { merges: [{ entries: HERON, text: ' ' }] }],
  ['invalid_input', { remove: [STEPS] }],
  ['invalid_input', { limit: 100 }],
  ['invalid_input', { merges: [], skills: [] }],
])('%s leaves the home as it was', async (code, choices) => {
  const home = fullHome({ 'skills/ops/taken/SKILL.md': 'Mine.' });
  const before = snapshot(home.home);
  await expect(home.apply(choices)).rejects.toMatchObject({ code });
  expect(snapshot(home.home)).toEqual(before);
});

test('a provider that cannot take an entry stops the whole batch', async () => {
  const home = fullHome({ 'config.yaml': `${CONFIG}  provider: supermemory\n` });
  await expect(home.apply({ toProvider: ['Likes tea.'] })).rejects.toMatchObject({ code: 'provider_not_configured' });
  expect([home.read(MEMORY), home.hasSkill()]).toEqual([BEFORE, false]);
});

test('when the agent changes an entry at the last moment, the skill and the limit are taken back', async () => {
  const home = fullHome();
  let making;
  await withLock(memoryLockPath(resolveProfile(home.ctx.home), 'memory'), async () => {
    making = home.apply({ limit: 300 }).catch((error) => error);
    await expect.poll(home.hasSkill).toBe(true);
    home.write(MEMORY, BEFORE.replace('Bun', 'Deno'));
  });
  expect(await making).toMatchObject({ code: 'stale_entry' });
  expect([home.hasSkill(), home.read('config.yaml')]).toEqual([false, CONFIG]);
});

test('killed at any step, the procedure is in the file or in its skill, and taking it back never removes its last copy', async () => {
  for (let step = 1; ; step++) {
    const home = fullHome();
    const input = JSON.stringify({ merges: MERGES, skills: SKILLS });
    const run = await home.cli(['room', 'apply', '--file', '-'], { ...faultAt(home.home, step), input });
    if (home.read(MEMORY) !== BEFORE) expect(home.read(SKILL)).toContain(STEPS);
    else if (home.hasSkill()) {
      const isTidied = step % 2 === 0;
      if (isTidied) home.write(MEMORY, store(...HERON));
      await awaitOpenActions(home.ctx);
      expect(home.hasSkill()).toBe(isTidied);
    }
    if (run.signal !== null) continue;
    expect([run.code, step > 4, home.hasSkill()]).toEqual([0, true, true]);
    break;
  }
});

test('an erased text is gone from the record of a batch', async () => {
  const home = fullHome();
  await home.apply();
  await eraseText(home.ctx, { text: 'Run certbot', dryRun: false });
  expect(Object.values(snapshot(home.dataDirectory)).join()).not.toContain('Run certbot');
});

test('REST takes the proposals of a plan as they are, and "memory undo" takes the batch back', async () => {
  const before = store(BEFORE, 'Project heron uses Redis.');
  const home = fullHome({ [MEMORY]: before });
  const { api } = await home.serve();
  const { body: plan } = await api('POST', '/profiles/default/memory/memory/room/plan', { operations: [NEW] });
  const made = await api('POST', '/profiles/default/memory/memory/room', {
    merges: plan.merges,
    skills: plan.skills,
    operations: [NEW],
  });
  expect([made.status, made.body.used, home.hasSkill()]).toEqual([200, 99, true]);
  await home.cli(['memory', 'undo', '--force']);
  expect([home.read(MEMORY), home.hasSkill()]).toEqual([before, false]);
});

test('the command line suggests commands for the store that it shows, and refuses a file that it would misread', async () => {
  const home = fullHome();
  expect((await home.cli(['room', '--target', 'user'])).stdout).toContain('"memdesk room apply --target user --limit');
  for (const [input, cause] of [
    [JSON.stringify({ merge: MERGES, remove: ['Likes tea.'] }), 'the field "merge"'],
    ['{"target": "user", "limit": 3000}', '--target'],
    ['{"limit": 3000,}', 'not JSON'],
  ]) {
    const run = await home.cli(['room', 'apply', '--file', '-'], { input });
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  }
  expect([home.read(MEMORY), home.read('config.yaml')]).toEqual([BEFORE, CONFIG]);

  const annotated = await home.cli(['room', 'apply', '--file', '-'], { input: '{"limit": 3000, "why": "A trip"}' });
  expect(annotated).toMatchObject({ code: 0, stderr: expect.stringContaining('"why" of --file is ignored') });
});
