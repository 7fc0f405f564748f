import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { importSessions } from '@/server/services/sessions/recorded/import-sessions';
import { listSessions } from '@/server/services/sessions/list-sessions';
import { listOpenChats } from '@/server/services/sessions/open-chats';
import { readTranscript } from '@/server/services/sessions/read-transcript';
import { updateIndex } from '@/server/services/sessions/update-index';
import { testHome } from './support/home';
import { addSessions, chat } from './support/state-db';

const profile = 'default';
const START = 1_772_000_000.25;

/** A line as `hermes sessions export` writes it. */
function exported(id, messages, fields = {}) {
  const rows = messages.map((message, index) => ({
    id: index + 1,
    session_id: id,
    role: index % 2 === 0 ? 'user' : 'assistant',
    timestamp: START + index,
    active: 1,
    compacted: 0,
    tool_calls: null,
    ...(typeof message === 'string' ? { content: message } : message),
  }));
  return JSON.stringify({ id, source: 'telegram', started_at: START, ended_at: null, messages: rows, ...fields });
}

test('good lines are kept, bad ones are reported by number, and a second import adds nothing', async () => {
  const home = testHome();
  const lines = [
    exported('a', ['明天去看牙医\u2028别忘了', '好的'], { title: '牙医' }),
    '{"id": "cut off',
    '',
    '{"session_id":"a","index":0,"text":"prompts only"}',
    exported('b', ['ok', 'ok']),
    exported('../c', ['x']),
    exported('d', [{ role: null }]),
  ];
  home.write('../export.jsonl', `\ufeff${lines.join('\r\n')}\r\n`);
  const first = await home.cli(['sessions', 'import', 'export.jsonl']);
  expect(first).toMatchObject({ code: 1, stdout: expect.stringContaining('4 messages: 2 new conversations') });
  expect(first.stderr.match(/line \d+/g)).toEqual(['line 2', 'line 4', 'line 6', 'line 7']);

  const utf16 = Buffer.from(`\ufeff${lines[0]}\r\n${lines[4]}`, 'utf16le');
  const second = await home.cli(['sessions', 'import', '-', '--json'], { input: utf16 });
  expect([second.code, second.json()]).toMatchObject([0, { added: 0, unchanged: 2, messages: 0 }]);
  const found = await home.cli(['sessions', 'search', '牙医', '--json']);
  expect(found.json()).toMatchObject({ results: [{ sessionId: 'a', title: '牙医' }] });
  expect(fs.readdirSync(home.home)).toEqual([]);
  expect((await listOpenChats(home.ctx, { profile })).chats).toEqual([]);
});

test('a file saved as GBK keeps its Chinese, and lines with one fault are named together', async () => {
  const home = testHome();
  const [before, after] = exported('a', ['@']).split('@');
  const gbk = Buffer.from('c3f7ccecc8a5bfb4d1c0d2bd', 'hex');
  const input = Buffer.concat([Buffer.from(`[\n${before}`), gbk, Buffer.from(`${after}\n]`)]);
  const { stderr } = await home.cli(['sessions', 'import', '-'], { input });
  // A slow machine reports its progress too.
  expect(stderr.replace(/^Read \d+ lines\n/, '')).toMatch(/^Skipped lines 1, 3: .*\n$/);
  expect((await readTranscript(home.ctx, { profile, id: 'a' })).messages).toMatchObject([{ text: '明天去看牙医' }]);
});

test('times in milliseconds or in quotes, and roles in capitals, are understood', async () => {
  const { ctx } = testHome();
  const turns = [{ role: 'User', content: 'One.', timestamp: String(START) }];
  await importSessions(ctx, { profile, lines: [exported('a', turns, { started_at: START * 1000 })] });
  const at = new Date(START * 1000).toISOString();
  expect(await readTranscript(ctx, { profile, id: 'a' })).toMatchObject({
    conversation: { startedAt: at },
    messages: [{ role: 'user', at }],
  });
});

test("tool calls and results among a message's parts are kept, and a result is not taken for the user's words", async () => {
  const { ctx } = testHome();
  const use = (id) => ({ type: 'tool_use', id, name: 'memory', input: { action: 'add', content: 'Likes tea.' } });
  const result = { type: 'tool_result', tool_use_id: 'one', content: '{"success":true}' };
  const listed = { id: 'two', function: { name: 'memory', arguments: '{"action": "add"}' } };
  const turns = [
    'Remember the tea.',
    { content: [{ type: 'text', text: 'Saving.' }, use('one')] },
    { content: [result], active: 0, compacted: 1 },
    { content: [use('two')], tool_calls: [listed] },
  ];
  const lines = [exported('a', turns)];
  await importSessions(ctx, { profile, lines });
  expect((await readTranscript(ctx, { profile, id: 'a' })).messages).toMatchObject([
    { role: 'user' },
    { text: 'Saving.', toolCalls: [{ memory: { outcome: 'saved', operations: [{ content: 'Likes tea.' }] } }] },
    { role: 'tool', toolCallId: 'one', compacted: true },
    { toolCalls: [listed.function] },
  ]);
  expect(await importSessions(ctx, { profile, lines })).toMatchObject({ unchanged: 1, messages: 0 });
});

test('turns that were stored without their tool parts are not added a second time', async () => {
  const { ctx } = testHome();
  const use = (id) => ({ type: 'tool_use', id, name: 'memory', input: {} });
  const result = (id) => ({ type: 'tool_result', tool_use_id: id, content: 'Done.' });
  const said = { type: 'text', text: 'Saving.' };
  const turns = ['Remember the tea.', { content: [said, use('one')] }, { content: [result('one')] }];
  await importSessions(ctx, { profile, lines: [exported('a', ['Remember the tea.', 'Saving.', 'Done.'])] });
  expect(await importSessions(ctx, { profile, lines: [exported('a', turns)] })).toMatchObject({ unchanged: 1 });

  const lines = [exported('a', [...turns, { content: [said, use('two')] }, { content: [result('two')] }])];
  expect(await importSessions(ctx, { profile, lines })).toMatchObject({ extended: 1, messages: 2 });
  expect(await importSessions(ctx, { profile, lines })).toMatchObject({ unchanged: 1 });
});

test('a later export adds only its new turns, and rewound or hidden ones never come in', async () => {
  const { ctx } = testHome();
  const turns = [
    { content: 'Early.', active: 0, compacted: 1 },
    { content: 'Rewound.', active: 0 },
    { content: 'Hidden.', display_kind: 'hidden' },
    { content: [{ type: 'text', text: 'Live.' }] },
  ];
  await importSessions(ctx, { profile, lines: [exported('a', turns)] });
  const longer = exported('a', [...turns, 'Later.']);
  expect(await importSessions(ctx, { profile, lines: [longer, longer] })).toMatchObject({
    extended: 1,
    unchanged: 1,
    messages: 1,
  });
  expect((await readTranscript(ctx, { profile, id: 'a' })).messages).toMatchObject([
    { text: 'Early.', compacted: true },
    { text: 'Live.', compacted: false },
    { text: 'Later.' },
  ]);
});

test('a compressed conversation stays one, and what followed /new stays apart', async () => {
  const { ctx } = testHome();
  const lines = [
    exported('root', ['One.'], { end_reason: 'compression', ended_at: START + 5 }),
    exported('rest', ['Two.'], { parent_session_id: 'root', end_reason: 'session_reset', ended_at: START + 9 }),
    exported('next', ['Three.'], { parent_session_id: 'rest', model_config: '{"_reset_from":"rest"}' }),
  ];
  await importSessions(ctx, { profile, lines });
  const { sessions } = await listSessions(ctx, { profile });
  expect(sessions.map(({ sessionIds }) => sessionIds).sort()).toEqual([['next'], ['root', 'rest']]);
});

test('a conversation with thousands of messages comes in whole', async () => {
  const { ctx } = testHome();
  const turns = Array.from({ length: 5000 }, (_, index) => `Turn ${index}`);
  await importSessions(ctx, { profile, lines: [exported('long', turns)] });
  expect((await readTranscript(ctx, { profile, id: 'long' })).messages.map(({ text }) => text)).toEqual(turns);
});

test('a bad line far into a file keeps its number', async () => {
  const { ctx } = testHome();
  const lines = Array.from({ length: 60 }, (_, index) => (index === 56 ? '[]' : exported(`s${index}`, ['Hi.'])));
  expect(await importSessions(ctx, { profile, lines })).toMatchObject({ added: 59, errors: [{ line: 57 }] });
});

test('our own export goes into another profile, and adds nothing to the one it came from', async () => {
  const home = testHome({ 'profiles/archive/.env': '' });
  addSessions(home, [chat('theirs', 'Is the kiln hot?', 'Yes.')]);
  const { id } = (await home.cli(['sessions', 'new', '--json'])).json() as { id: string };
  await home.cli(['sessions', 'append', id, 'user', '-'], { input: 'Glaze the bowls.' });
  const server = await home.serve();
  let content = '';
  for (const session of ['theirs', id])
    content += (await home.cli(['sessions', 'export', session, '--format', 'jsonl'])).stdout;

  const importInto = async (name) => (await server.api('POST', `/profiles/${name}/sessions/import`, { content })).body;
  expect(await importInto('default')).toMatchObject({ added: 0, unchanged: 2, inHermes: 1, failed: 0 });
  expect(await importInto('archive')).toMatchObject({ added: 2, messages: 3, failed: 0 });
  const { messages } = await readTranscript(home.ctx, { profile: 'archive', id: 'theirs' });
  expect(messages.map(({ text }) => text)).toEqual(['Is the kiln hot?', 'Yes.']);
});

test('the command renews a session, and deletes one only when told to', async () => {
  const home = testHome();
  const { id } = (await home.cli(['sessions', 'new', '--json'])).json() as { id: string };
  home.write('memories/USER.md', 'Keeps bees.');
  expect((await home.cli(['sessions', 'new', id, '--json'])).json()).toMatchObject({
    previousId: id,
    snapshot: expect.stringContaining('Keeps bees.'),
  });
  expect(await home.cli(['sessions', 'delete', id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--yes'),
  });
  expect((await home.cli(['sessions', 'delete', id, '--yes'])).code).toBe(0);
  expect((await home.cli(['sessions', 'import', 'nowhere.jsonl'])).stderr).toContain('There is no file');
});

test('a deleted session leaves no word in our folder, though another program has the database open', async () => {
  const home = testHome();
  await importSessions(home.ctx, { profile, lines: [exported('a', ['zymurgies']), exported('b', ['other'])] });
  await updateIndex(home.ctx);
  // Read by another process: closing a file here would drop this one's locks on it.
  const holders = () => spawnSync('grep', ['-rl', 'zymurg', home.dataDirectory], { encoding: 'utf8' }).stdout;
  expect(holders()).toMatch(/search/);
  expect((await home.cli(['sessions', 'delete', 'a', '--yes'])).code).toBe(0);
  expect(holders()).toBe('');
});
