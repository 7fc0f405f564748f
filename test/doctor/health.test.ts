import { expect, test } from 'vitest';
import { checkHealth } from '@/server/services/doctor/check-health';
import { readOrigins } from '@/server/services/doctor/read-origins';
import { undoChange } from '@/server/services/memory/history/undo-change';
import { applyToolPayload } from '@/server/services/memory/apply-operations';
import { MEMORY, store, USER } from '../support/home';
import { chat, STARTED_AT } from '../support/state-db';
import { callTurn, doctorHome, FULL, pendingFile, SAVED } from './support';

const ADD = { action: 'add', target: 'memory', content: 'Tea.' };
const gateway = { 'gateway.pid': JSON.stringify({ pid: process.pid }) };
const session = (pid) => ({
  'runtime/active_sessions.json': JSON.stringify({ entries: [{ session_id: 's', surface: 'cli', pid }] }),
});

async function worries(home, profile = 'default') {
  const { checks } = await checkHealth(home.ctx, { profile });
  return checks.filter(({ status }) => ['warning', 'problem'].includes(status)).map(({ code }) => code);
}

test.each([
  ['usage_high', { [USER]: 'x'.repeat(1101) }],
  ['usage_over', { [MEMORY]: store('x'.repeat(1200), 'y'.repeat(1200)) }],
  ['blocked_found', { [MEMORY]: 'Tea\u200b.' }],
  ['files_broken', { [MEMORY]: Buffer.from('\ufeffTea.', 'utf16le') }],
  ['queue_old', pendingFile('0000000a', ADD)],
  ['config_broken', { 'config.yaml': 'memory: [' }],
  ['settings_store_off', { 'config.yaml': 'memory:\n  memory_enabled: no\n' }],
  ['writers_several', { ...gateway, ...session(process.ppid) }],
])('health reports %s, and nothing else', async (code, files) => {
  expect(await worries(doctorHome(files))).toEqual([code]);
});

test('health reports an open chat that lacks an entry', async () => {
  const open = { ...chat('tg', 'Hi', 'Hello'), route: true, prompt: 'You are an agent.' };
  expect(await worries(doctorHome({ [MEMORY]: 'Tea.' }, [open]))).toEqual(['chats_behind']);
});

test('one gateway that serves two profiles and its own chats is fine', async () => {
  const state = { pid: process.pid, gateway_state: 'running', served_profiles: ['work'] };
  const home = doctorHome({
    ...gateway,
    ...session(process.pid),
    'gateway_state.json': JSON.stringify(state),
    'profiles/work/.env': '',
  });
  expect([await worries(home), await worries(home, 'work')]).toEqual([[], []]);
  expect((await checkHealth(home.ctx, { profile: 'work' })).checks.at(-1).code).toBe('writers_shared_gateway');
});

test('with no fact the CLI runs health, and says "none detected" where it cannot know', async () => {
  const home = doctorHome({ [USER]: 'x'.repeat(1100), ...pendingFile('0000000a', ADD, Date.now() / 1000) });
  const run = await home.cli(['doctor', '--json']);
  expect([run.code, run.json().verdict]).toEqual([0, 'healthy']);
  expect(run.json().checks.at(-1)).toMatchObject({ status: 'none', message: expect.stringContaining('none detected') });
});

test('each entry has its author and time, and a link where a conversation shows it', async () => {
  const sessions = [callTurn('no', 'Remember.', 'Old note.', FULL), callTurn('yes', 'Remember.', '喜欢喝茶。', SAVED)];
  const home = doctorHome({ [MEMORY]: store('Old note.', '喜欢喝茶。') }, sessions);
  await applyToolPayload(home.ctx, 'default', { ...ADD, content: 'Mine.' });
  await applyToolPayload({ ...home.ctx, actor: { kind: 'agent', name: 'scribe' } }, 'default', {
    ...ADD,
    content: 'Theirs.',
  });
  home.write(MEMORY, store(home.read(MEMORY), 'Appended.'));
  await applyToolPayload(home.ctx, 'default', { action: 'remove', target: 'memory', old_text: 'Theirs.' });
  await undoChange(home.ctx, { profile: 'default', force: false });

  const { origins } = await readOrigins(home.ctx, { profile: 'default', target: 'memory' });
  expect(origins).toMatchObject([
    { author: 'unknown', isUpperBound: true },
    { author: 'hermes', isUpperBound: false, message: { sessionId: 'yes', messageId: expect.any(Number) } },
    { author: 'owner' },
    { author: 'agent', name: 'scribe' },
    { author: 'outside', isUpperBound: false },
  ]);
  expect(Date.parse(origins[1].at) / 1000 - STARTED_AT).toBeLessThan(100);
});
