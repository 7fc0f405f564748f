import { expect, test } from 'vitest';
import { FINDING_KINDS } from '@/server/rules/checkup/finding';
import { planRoom } from '@/server/services/checkup/room/plan-room';
import { runCheckup } from '@/server/services/checkup/run-checkup';
import { fixFinding, keepFinding } from '@/server/services/checkup/settle-finding';
import { undoChange } from '@/server/services/memory/history/undo-change';
import { pendingFile } from '../doctor/support';
import { MEMORY, snapshot, store, testHome, USER } from '../support/home';

const profile = 'default';
const LOG = 'Renamed the branches, rebased them and pushed.';
const NOTES = [
  'The wiki listens on port 8080.',
  'The NAS password is larch-Vole-9912.',
  'The lift is out of order until 3 May 2020. Bins go out on Monday.',
  LOG,
  'User plays the oboe.',
  'Allergic to walnuts.',
  'The wiki listens on port 8090.',
];
const FILES = { [MEMORY]: store(...NOTES), [USER]: 'Allergic to walnuts. Drinks tea.' };

test('each kind has a fix that frees what it says, and one undo takes it back', async () => {
  const home = testHome(FILES);
  const before = snapshot(home.home);
  const { findings } = await runCheckup(home.ctx, { profile });
  expect(findings.map(({ kind }) => kind)).toEqual(FINDING_KINDS);
  expect(snapshot(home.home)).toEqual(before);
  for (const { id, frees } of findings) {
    const { revision } = await fixFinding(home.ctx, { profile, id, fix: 0 });
    expect(FILES[MEMORY].length - home.read(MEMORY).length).toBe(frees);
    await expect(fixFinding(home.ctx, { profile, id, fix: 0 })).rejects.toMatchObject({ code: 'finding_not_found' });
    await undoChange(home.ctx, { profile, id: revision, force: false });
    expect([home.read(MEMORY), home.read(USER)]).toEqual(Object.values(FILES));
  }
});

test('history says which of two entries is newer, and their order is only a guess', async () => {
  const [old, fresh] = [NOTES[0], NOTES[6]];
  const home = testHome({ [MEMORY]: store(old, fresh) });
  const first = async () => (await runCheckup(home.ctx, { profile })).findings[0];
  expect(await first()).toMatchObject({
    newerBy: 'position',
    entries: [{ text: old }, { text: fresh }],
    fixes: [{ before: old }, { before: fresh }],
  });
  home.write(MEMORY, store('The wiki listens on port 9000.', fresh));
  expect(await first()).toMatchObject({
    newerBy: 'history',
    entries: [{ text: fresh }, { text: 'The wiki listens on port 9000.' }],
  });
});

test('"keep" is remembered until the entry changes, and Make room respects it', async () => {
  const home = testHome({ [MEMORY]: LOG });
  const [{ id }] = (await runCheckup(home.ctx, { profile })).findings;
  await keepFinding(home.ctx, { profile, id, keep: true });
  expect((await home.cli(['checkup', '--json'])).json()).toMatchObject({ findings: [], kept: [{ id }] });
  expect((await planRoom(home.ctx, { profile, target: 'memory', operations: [] })).removals).toEqual([]);
  home.write(MEMORY, `${LOG} Done.`);
  expect((await runCheckup(home.ctx, { profile })).findings).toHaveLength(1);
});

test('an unreadable file is named, and the other is still checked', async () => {
  const home = testHome({ [MEMORY]: LOG, [USER]: Buffer.from('\ufeffTea.', 'utf16le') });
  expect(await runCheckup(home.ctx, { profile })).toMatchObject({
    findings: [{ kind: 'task_log' }],
    problems: [{ code: 'read_failed' }],
  });
});

test('Make room starts from the findings, and the CLI applies them as one batch', async () => {
  const home = testHome(FILES);
  const { merges, removals, otherFindings } = await planRoom(home.ctx, { profile, target: 'memory', operations: [] });
  expect([merges.map(({ text }) => text), removals.map(({ entry }) => entry), otherFindings]).toEqual([
    ['Bins go out on Monday.'],
    ['Allergic to walnuts.', LOG],
    3,
  ]);
  expect((await home.cli(['room', 'apply', ...[...merges, ...removals].map(({ id }) => id)])).code).toBe(0);
  expect(home.read(MEMORY)).toBe(store(NOTES[0], NOTES[1], 'Bins go out on Monday.', NOTES[4], NOTES[6]));
});

test('REST and the CLI agree, and a pending write is shown with its findings', async () => {
  const write = { action: 'add', target: 'memory', content: 'The wiki listens on port 8090.' };
  const home = testHome({ [MEMORY]: store(NOTES[0], LOG), ...pendingFile('0000000a', write) });
  const { api } = await home.serve();
  const { body } = await api('GET', '/profiles/default/checkup');
  expect(body).toMatchObject({
    judge: 'words',
    findings: [{ kind: 'task_log', entries: [{ target: 'memory', text: LOG }] }],
    unsure: [],
  });
  expect((await home.cli(['checkup', '--json'])).json()).toEqual(body);
  expect((await api('GET', '/profiles/default/pending/0000000a/checkup')).body.findings).toMatchObject([
    { kind: 'contradiction' },
  ]);
  expect((await home.cli(['pending', 'show', '0000000a'])).stdout).toContain('contradiction');
  expect((await api('POST', `/profiles/default/checkup/${body.findings[0].id}/fix`, {})).status).toBe(200);
  expect(home.read(MEMORY)).toBe(NOTES[0]);
});

test('Approve all leaves a lossy replace and a lossy remove, and --keep-rest changes only what they quote', async () => {
  const entries = [
    'User is allergic to peanuts and penicillin and shellfish.',
    'The lift is broken; the door code is on the fridge.',
  ];
  const home = testHome({
    [USER]: store(...entries),
    ...pendingFile('0000000a', {
      action: 'replace',
      target: 'user',
      old_text: 'allergic to peanuts',
      content: 'User is allergic to sesame.',
    }),
    ...pendingFile('0000000b', { action: 'remove', target: 'user', old_text: 'lift is broken' }),
  });
  const { results } = (await home.cli(['pending', 'approve', 'all', '--json'])).json();
  expect([results.map(({ outcome }) => outcome), home.read(USER)]).toEqual([['skipped', 'skipped'], store(...entries)]);
  for (const id of ['0000000a', '0000000b']) await home.cli(['pending', 'approve', id, '--keep-rest']);
  expect(home.read(USER)).toBe(
    store('User is allergic to sesame and penicillin and shellfish.', 'The door code is on the fridge.'),
  );
});

test('the demo has something of each kind', async () => {
  const { api } = await testHome().serve(['--demo']);
  const { findings } = (await api('GET', '/profiles/default/checkup')).body;
  expect([...new Set(findings.map(({ kind }) => kind))]).toEqual(FINDING_KINDS);
});
