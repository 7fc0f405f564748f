import { expect, test } from 'vitest';
import { saveLost } from '@/server/services/doctor/settle-lost';
import { eraseText } from '@/server/services/erase/erase-text';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { MEMORY, USER } from '../support/home';
import { addSessions, chat, memoryCall, STARTED_AT, toolCall } from '../support/state-db';
import { callTurn, doctorHome, FULL, pendingFile, SAVED } from './support';

const KAYAK = 'The kayak is in shed 2.';
const claim = chat('a', 'Remember that the kayak is in shed 2.', 'Saved.');
const later = (session, id = 'later') => ({ ...session, id, startedAt: STARTED_AT + 9000 });
const drafts = async (home, dismissed = false) => (await home.lost(dismissed)).items.map(({ draft }) => draft);

test('claims and refused writes are listed once each, newest first, with their excerpts', async () => {
  const refused = callTurn('b', 'Remember my ferry.', 'The ferry leaves at 07:10.', FULL);
  const home = doctorHome({}, [claim, { ...refused, startedAt: STARTED_AT + 500 }, later(claim)]);
  expect((await home.lost()).items).toMatchObject([
    {
      kind: 'claimed_not_saved',
      draft: KAYAK,
      times: 2,
      excerpt: [{ kind: 'user' }, { kind: 'assistant', text: 'Saved.' }],
    },
    { kind: 'refused', draft: 'The ferry leaves at 07:10.', times: 1, error: expect.stringMatching(/^Memory at/) },
  ]);
});

test.each([
  ['in memory', { [USER]: 'Keeps a kayak in shed 2.' }, []],
  ['in another profile', { 'profiles/work/.env': '', [`profiles/work/${MEMORY}`]: KAYAK }, []],
  ['queued', pendingFile('0000000a', { action: 'add', target: 'memory', content: KAYAK }), []],
  ['in a skill', { 'skills/boats/SKILL.md': `---\nname: boats\ndescription: Boats.\n---\n${KAYAK}` }, []],
  [
    'saved on a second try, in Chinese',
    {},
    [later(callTurn('b', claim.messages[0].content, '皮划艇在 2 号棚。', SAVED))],
  ],
])('a fact that is %s is not lost', async (_where, files, sessions) => {
  expect(await drafts(doctorHome(files, [claim, ...sessions]))).toEqual([]);
});

test('an entry with another value does not stand in for it', async () => {
  const { items } = await doctorHome({ [MEMORY]: 'The kayak is in shed 5.' }, [claim]).lost();
  expect(items).toMatchObject([{ draft: KAYAK, nearMisses: [{ text: 'The kayak is in shed 5.' }] }]);
});

test('what the owner removed, rejected or erased is not lost', async () => {
  const removed = doctorHome({ [MEMORY]: KAYAK }, [claim]);
  await applyToolPayload(removed.ctx, 'default', { action: 'remove', target: 'memory', old_text: 'kayak' });
  const rejected = doctorHome(pendingFile('0000000a', { action: 'add', target: 'memory', content: KAYAK }), [claim]);
  await rejected.cli(['pending', 'reject', 'all']);
  const erased = doctorHome({}, [claim]);
  await eraseText(erased.ctx, { text: 'shed 2', dryRun: false });
  expect([await drafts(removed), await drafts(rejected), await drafts(erased)]).toEqual([[], [], []]);
});

test('a shorter second try, another memory tool, a question and a saved file are not losses', async () => {
  const retried = callTurn('a', 'Remember this.', `${KAYAK} It is the long green touring one.`, FULL);
  retried.messages.splice(-1, 0, ...memoryCall({ action: 'add', target: 'memory', content: KAYAK }, SAVED));
  const otherTool = chat('b', 'Remember that I row on Mondays.', "I'll remember that.");
  otherTool.messages.splice(1, 0, ...toolCall('fact_store', { content: 'Rows on Mondays' }, 'ok'));
  const others = chat('c', 'I sail too.', 'Shall I remember that?', 'Write the log to a file.', 'Saved.');
  expect(await drafts(doctorHome({ [MEMORY]: KAYAK }, [retried, otherTool, others]))).toEqual([]);
});

test('a dismissal is remembered, also when the claim is made again, until it is taken back', async () => {
  const home = doctorHome({}, [claim]);
  const [{ id }] = (await home.cli(['lost', '--json'])).json().items;
  await home.cli(['lost', 'dismiss', id]);
  addSessions(home, [later(claim)]);
  expect([await drafts(home), await drafts(home, true)]).toEqual([[], [KAYAK]]);
  await home.cli(['lost', 'undismiss', id]);
  expect(await drafts(home)).toEqual([KAYAK]);
  expect(await home.cli(['lost', 'dismiss', 'nope'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("'nope'"),
  });
});

test('one that is saved in other words leaves the list, and one that does not fit stays', async () => {
  const home = doctorHome({ 'config.yaml': 'memory:\n  memory_char_limit: 15\n' }, [claim]);
  const [{ id }] = (await home.lost()).items;
  await expect(saveLost(home.ctx, { profile: 'default', id })).rejects.toMatchObject({ code: 'over_budget' });
  await saveLost(home.ctx, { profile: 'default', id, content: '皮划艇放在二号棚。' });
  expect(home.read(MEMORY)).toBe('皮划艇放在二号棚。');
  expect(await home.lost()).toMatchObject({ items: [], dismissed: 0 });
});

test('nothing is called lost while a memory file cannot be read', async () => {
  const home = doctorHome({ [MEMORY]: Buffer.from(`\ufeff${KAYAK}`, 'utf16le') }, [claim]);
  expect(await home.lost()).toMatchObject({ items: [], problems: [{ code: 'read_failed' }] });
});

test.each([
  [
    'Plan a week in Porto. My ankle is weak, so no hills.',
    "Here is a plan. I'll remember the ankle.",
    ["The user's ankle is weak, so no hills."],
  ],
  [
    "I'm allergic to kiwi, keep that in mind for recipes.",
    "I've saved that to memory.",
    ['The user is allergic to kiwi.'],
  ],
  ['What suits that?', "I've saved to memory that you sail on Sundays.", ['The user sails on Sundays.']],
  [
    'Tidy the parser. We indent with tabs.',
    "Added a parser test.\nI've put the rule to indent with tabs in my memory, for later sessions.",
    ['We indent with tabs.'],
  ],
  ['Remember my PIN, 7719.', "I won't put a PIN in my memory, since it goes into every session.", []],
  ['Forget that I sail.', "I've updated my memory.", []],
  ['Remember that.', "I've saved that to memory.", []],
])('a draft is the fact as an entry would say it: %s', async (said, reply, expected) => {
  const session = chat('a', said, reply);
  session.messages.unshift({ role: 'assistant', content: 'Here is a long answer about boats. It has two sentences.' });
  expect(await drafts(doctorHome({}, [session]))).toEqual(expected);
});

test('words leave a fact in another language off the list, unless no entry has its number', async () => {
  const claims = [chat('a', '记住，车位是 B217。', '记住了。'), chat('b', '记住，皮划艇在棚子里。', '记住了。')];
  expect(await drafts(doctorHome({ [MEMORY]: KAYAK }, claims))).toEqual(['车位是 B217。']);
});

test('of two facts that a reply claims, the one that its call left out is lost', async () => {
  const turn = callTurn('a', 'Remember that the kayak is in shed 2, and my ferry leaves at 07:10.', KAYAK, SAVED);
  expect(await drafts(doctorHome({ [MEMORY]: KAYAK }, [turn]))).toEqual(["The user's ferry leaves at 07:10."]);
});
