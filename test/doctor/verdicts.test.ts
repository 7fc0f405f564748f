import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { renderBlock } from '@/server/rules/memory/prompt-block';
import { applyFix } from '@/server/services/doctor/apply-fix';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { MEMORY, snapshot, store, USER } from '../support/home';
import { chat, STARTED_AT, toolCall } from '../support/state-db';
import { callTurn, doctorHome, FULL, pendingFile, SAVED } from './support';

const WIKI = 'The wiki listens on port 8090.';
const FACT = 'wiki port 8090';
const ASK = 'Remember that the wiki listens on port 8090.';
const add = (content) => ({ action: 'add', target: 'memory', content });
const openChat = (prompt) => ({ ...chat('tg', 'Hi', 'Hello'), source: 'telegram', route: true, prompt });
const check = (diagnosis, id) => diagnosis.checks.find((found) => found.id === id);
const fix = (home, options = {}) =>
  applyFix(home.ctx, { profile: 'default', fact: FACT, askProvider: false, ...options });
const skill = (body) => `---\nname: wiki\ndescription: Notes.\n---\n\n${body}\n`;

describe.each([
  [
    'disabled',
    'its store is off',
    { [USER]: WIKI, 'config.yaml': 'memory:\n  user_profile_enabled: no\n' },
    [],
    'saved',
  ],
  ['disabled', 'memory is off', { 'config.yaml': 'memory:\n  memory_enabled: false\n' }, [], 'not_found'],
  ['disabled', 'the toolset is off', { 'config.yaml': 'agent:\n  disabled_toolsets: [memory]\n' }, [], 'not_found'],
  ['blocked', 'it has a zero-width space', { [MEMORY]: `${WIKI}\u200b` }, []],
  ['stale_snapshot', 'an open chat lacks it', { [MEMORY]: WIKI }, [openChat('You are an agent.')]],
  ['saved', 'an open chat has it', { [MEMORY]: WIKI }, [openChat(renderBlock('memory', [WIKI], 2200))]],
  [
    'saved',
    'an open chat has an earlier wording',
    { [MEMORY]: WIKI },
    [openChat(renderBlock('memory', ['Wiki: port 8090'], 2200))],
  ],
  ['saved', 'only the other store is off', { [USER]: WIKI, 'config.yaml': 'memory:\n  memory_enabled: no\n' }, []],
  ['staged', 'it is queued', pendingFile('0000000a', add(WIKI)), []],
  [
    'staged',
    'a queued patch would make it so',
    {
      [MEMORY]: 'The wiki listens on port 80.',
      ...pendingFile('0000000a', { action: 'patch', target: 'memory', old_text: '80', content: '8090' }),
    },
    [],
  ],
  ['moved', 'a skill has it', { 'skills/ops/wiki/SKILL.md': skill(WIKI) }, []],
  ['other_profile', 'work has it', { 'profiles/work/.env': '', [`profiles/work/${MEMORY}`]: WIKI }, [], 'saved'],
  [
    'rejected',
    'it has left the queue',
    {},
    [callTurn('a', ASK, WIKI, { success: true, staged: true, pending_id: '0000000b' })],
    'saved',
  ],
  ['removed', 'a transcript shows it saved', {}, [callTurn('a', ASK, WIKI, SAVED)], 'saved'],
  ['refused', 'the call failed', {}, [callTurn('a', ASK, WIKI, FULL)], 'saved'],
  ['claimed_not_saved', 'there was no call', {}, [chat('a', ASK, 'Saved!')], 'saved'],
  [
    'claimed_not_saved',
    'it was said a turn earlier',
    {},
    [chat('a', WIKI, 'Okay.', 'Remember that.', 'Saved!')],
    'saved',
  ],
  ['claimed_not_saved', 'nobody asked', {}, [chat('a', WIKI, "I'll remember that.")], 'saved'],
  ['asked_not_saved', 'the model only agreed', {}, [chat('a', ASK, 'Okay. What next?')], 'saved'],
  ['asked_not_saved', 'the model denied it', {}, [chat('a', ASK, "I can't save that to memory.")], 'saved'],
  ['only_mentioned', 'it came up', {}, [chat('a', WIKI, 'Okay.')], 'saved'],
  ['only_mentioned', 'it was a question', {}, [chat('a', 'Do you remember the wiki port, 8090?', 'No.')], 'saved'],
  [
    'only_mentioned',
    'the claim was about something else',
    {},
    [chat('a', `Remember that I like tea. By the way: ${WIKI}`, 'Saved!')],
    'saved',
  ],
  ['not_found', 'another port was claimed', {}, [chat('a', ASK.replace('8090', '8091'), 'Saved!')], 'saved'],
  [
    'not_found',
    "only one of Hermes's own skills has the words",
    { 'skills/wiki/SKILL.md': skill(WIKI), 'skills/.bundled_manifest': 'wiki:0f3a\n' },
    [],
    'saved',
  ],
])('%s when %s', (verdict, _when, files, sessions, afterFix = undefined) => {
  test(afterFix ? `and its fix leads to ${afterFix}` : 'and has no automatic fix', async () => {
    const home = doctorHome(files, sessions);
    const before = snapshot(home.home);
    const diagnosis = await home.ask(FACT);
    expect(diagnosis.verdict).toBe(verdict);
    expect(diagnosis.checks).toHaveLength(15);
    expect(snapshot(home.home)).toEqual(before);
    if (afterFix) expect((await fix(home, { verdict })).diagnosis.verdict).toBe(afterFix);
    else await expect(fix(home)).rejects.toMatchObject({ code: 'fix_not_automatic' });
  });
});

test('an entry with another value contradicts it, and the fix can replace it', async () => {
  const old = 'The wiki listens on port 8080.';
  const home = doctorHome({ [USER]: store('Likes tea.', old) });
  expect(await home.ask(FACT)).toMatchObject({
    verdict: 'contradicted',
    judge: 'words',
    nearMisses: [{ text: old, missing: ['8090'] }],
  });
  await fix(home, { replaces: old, content: WIKI });
  expect(home.read(USER)).toBe(store('Likes tea.', WIKI));
});

test('a blocked entry is reworded in place', async () => {
  const home = doctorHome({ [MEMORY]: store(`${WIKI}\u200b`, 'Other.') });
  expect((await fix(home, { content: WIKI })).diagnosis.verdict).toBe('saved');
  expect(home.read(MEMORY)).toBe(store(WIKI, 'Other.'));
});

test('a write that the owner rejected is put back, and once approved and deleted it is removed', async () => {
  const staged = callTurn('a', ASK, WIKI, { success: true, staged: true, pending_id: '0000000a' });
  const home = doctorHome(pendingFile('0000000a', add(WIKI)), [staged]);
  await home.cli(['pending', 'reject', '0000000a']);
  expect(await home.ask(FACT)).toMatchObject({ verdict: 'rejected', fix: { action: 'put_back' } });
  expect((await fix(home)).diagnosis.verdict).toBe('staged');
  await home.cli(['pending', 'approve', '0000000a']);
  await applyToolPayload(home.ctx, 'default', { action: 'remove', target: 'memory', old_text: 'wiki' });
  expect(await home.ask(FACT)).toMatchObject({ verdict: 'removed', evidence: [{ kind: 'revision', text: WIKI }] });
});

test("a variable's name is matched, and its value is never shown", async () => {
  const home = doctorHome({ '.env': 'WIKI_ADMIN_TOKEN=hush-4471\nOTHER=1\n' });
  for (const fact of ['wiki admin token', 'WIKI_ADMIN_TOKEN', 'I set my wiki admin token last week']) {
    const diagnosis = await home.ask(fact);
    expect(diagnosis.verdict).toBe('only_in_env');
    expect(JSON.stringify(diagnosis)).not.toContain('hush');
  }
  expect((await home.ask('hush-4471')).verdict).toBe('not_found');
});

test('a fact asked in Chinese and saved in English is saved', async () => {
  const home = doctorHome({ [MEMORY]: WIKI }, [callTurn('a', '记住，维基的端口是 8090。', WIKI, SAVED)]);
  expect(await home.ask('维基的端口')).toMatchObject({ verdict: 'saved', evidence: [{ text: WIKI }] });
});

test('of two things asked, the one that the call left out is claimed, not saved', async () => {
  const asked = 'Remember that the kayak is in shed 2. The wiki listens on port 8090.';
  const home = doctorHome({ [MEMORY]: 'The kayak is in shed 2.' }, [
    callTurn('a', asked, 'The kayak is in shed 2.', SAVED),
  ]);
  expect(await home.ask(FACT)).toMatchObject({ verdict: 'claimed_not_saved', fix: { text: WIKI } });
});

test('a call is seen however much other work lies between it and the claim', async () => {
  const session = callTurn('a', ASK, WIKI, FULL);
  const work = Array.from({ length: 12 }, () => toolCall('terminal', { command: 'ls' }, 'ok')).flat();
  session.messages.splice(-1, 0, ...work);
  session.messages.splice(1, 0, ...work);
  const diagnosis = await doctorHome({}, [session]).ask(FACT);
  expect([diagnosis.verdict, check(diagnosis, 'claims').status]).toEqual(['refused', 'none']);
});

test('one old claim is found among many later mentions, and a model that does it again is named', async () => {
  const mentions = Array.from({ length: 60 }, (_, n) => ({
    ...chat(`m${n}`, 'wiki port 8090', 'Up.'),
    startedAt: STARTED_AT + 999 + n,
  }));
  const claim = { ...chat('a', ASK, 'Saved!'), model: 'tiny-3b' };
  const once = await doctorHome({}, [claim, ...mentions]).ask(FACT);
  expect(once).toMatchObject({ verdict: 'claimed_not_saved', model: { name: 'tiny-3b', recurs: false } });
  expect(once.evidence.map(({ message }) => message.sessionId)).toEqual(['a', 'a']);
  const again = { ...chat('b', 'I sail on Sundays.', "I'll remember that."), model: 'tiny-3b' };
  expect((await doctorHome({}, [claim, again]).ask(FACT)).model).toEqual({
    name: 'tiny-3b',
    emptyClaims: 2,
    recurs: true,
  });
});

test('a fix is refused when the verdict is no longer the one that was shown', async () => {
  const home = doctorHome({ [MEMORY]: WIKI });
  await expect(fix(home, { verdict: 'not_found' })).rejects.toMatchObject({ code: 'verdict_changed' });
});

test('the provider is asked only on request, and a fact found there is moved', async () => {
  const home = doctorHome({ [MEMORY]: store(WIKI, 'Other.') });
  await home.cli(['providers', 'activate', 'holographic']);
  const moved = await home.cli(['room', 'apply', '--to-provider', 'wiki']);
  expect([moved.stderr, home.read(MEMORY)]).toEqual(['', 'Other.']);
  expect(check(await home.ask(FACT), 'provider').code).toBe('provider_not_asked');
  expect(await home.ask(FACT, { askProvider: true })).toMatchObject({
    verdict: 'moved',
    evidence: [{ kind: 'provider', text: WIKI }],
  });
});

describe('a check that cannot run says why, and the rest still run', () => {
  test.each([
    ['no database', {}, 'claims', /no state\.db/],
    ['a damaged database', { 'state.db': 'not a database at all, only text' }, 'mentions', /state\.db/],
    ['a broken config', { 'config.yaml': 'memory: [' }, 'settings', /not valid YAML/],
  ])('%s', async (_name, files, id, cause) => {
    const diagnosis = await doctorHome({ ...files, [MEMORY]: WIKI }).ask(FACT);
    expect(diagnosis.verdict).toBe('saved');
    expect(check(diagnosis, id)).toMatchObject({ status: 'unknown', message: expect.stringMatching(cause) });
  });

  test('no stored prompt', async () => {
    const diagnosis = await doctorHome({ [MEMORY]: WIKI }, [openChat(undefined)]).ask(FACT);
    expect([diagnosis.verdict, check(diagnosis, 'open_chats').code]).toEqual(['saved', 'chats_unknown']);
  });

  test('an unreadable memory file, whose fix is to repair it', async () => {
    const home = doctorHome({ [MEMORY]: Buffer.from(`\ufeff${WIKI}`, 'utf16le') }, [callTurn('a', ASK, WIKI, SAVED)]);
    const diagnosis = await home.ask(FACT);
    expect(check(diagnosis, 'memory')).toMatchObject({ status: 'unknown', problem: { code: 'read_failed' } });
    expect(diagnosis.fix).toEqual({ action: 'repair', target: 'memory' });
  });

  test('our own database', async () => {
    const home = doctorHome({ [MEMORY]: WIKI });
    fs.mkdirSync(home.dataDirectory);
    fs.writeFileSync(`${home.dataDirectory}/memdesk.db`, 'damaged '.repeat(100));
    const diagnosis = await home.ask(FACT);
    expect([diagnosis.verdict, check(diagnosis, 'history').status]).toEqual(['saved', 'unknown']);
  });
});

test('the CLI and REST give the same verdict, and refuse a fact that cannot be looked for', async () => {
  const home = doctorHome({}, [chat('a', '帮我记一下，车位是 B217。', '好，记下了。')]);
  const { api } = await home.serve();
  const ask = (fact) => api('GET', `/profiles/default/doctor?fact=${encodeURIComponent(fact)}`);
  const rest = await ask('车位');
  const run = await home.cli(['doctor', '车位', '--json']);
  expect([run.code, run.json().verdict]).toEqual([0, 'claimed_not_saved']);
  expect(rest.body).toEqual(run.json());
  for (const [fact, cause] of [
    [' ', /empty/],
    ['x'.repeat(501), /500/],
    ['the?', /no word/],
  ]) {
    expect(await ask(fact)).toMatchObject({ status: 400, body: { error: { message: expect.stringMatching(cause) } } });
  }
  expect(await home.cli(['doctor', ''])).toMatchObject({ code: 2, stderr: expect.stringMatching(/empty/) });
  expect((await home.cli(['doctor', '车位', '--fix'])).stdout).toContain('now saved');
  expect(home.read(MEMORY)).toBe('车位是 B217。');
});

test('an entry with most of a fact is only unsure, and is shown with its clause and the words that it lacks', async () => {
  const diagnosis = await doctorHome({ [MEMORY]: 'Likes tea. Weekly snapshots go to the vault.' }).ask(
    'weekly snapshots are signed',
  );
  expect(diagnosis).toMatchObject({
    verdict: 'unsure',
    nearMisses: [],
    evidence: [{ clause: 'Weekly snapshots go to the vault.', missing: ['signed'] }],
  });
});

test('another city is a contradiction, in Chinese too', async () => {
  expect((await doctorHome({ [USER]: '用户住在北京' }).ask('用户住在上海')).verdict).toBe('contradicted');
});

test.each(["Remember that I don't eat meat.", "I don't eat meat."])(
  'a turn that made a memory call is not "never saved": %s',
  async (said) => {
    const home = doctorHome({ [MEMORY]: 'User is vegetarian' }, [callTurn('a', said, 'User is vegetarian', SAVED)]);
    expect(await home.ask("I don't eat meat")).toMatchObject({
      verdict: 'unsure',
      evidence: [{ text: 'User is vegetarian' }],
    });
  },
);

test('a miss shows the closest entries, offers none for overwriting, and does not offer to save a question', async () => {
  const home = doctorHome({ [MEMORY]: store('The kayak is in shed 2.', 'Likes tea.') });
  const diagnosis = await home.ask('Who sold me the red kayak trailer?');
  expect(diagnosis).toMatchObject({
    verdict: 'not_found',
    closest: [{ text: 'The kayak is in shed 2.' }],
    nearMisses: [],
    fix: undefined,
  });
});
