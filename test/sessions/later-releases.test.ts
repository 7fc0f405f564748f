import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { StateDb } from '@/server/hermes/state-db/connection';
import { readSystemPrompt } from '@/server/hermes/state-db/sessions';
import { parseExportLine } from '@/server/rules/sessions/session-export';
import { readMemoryCall } from '@/server/rules/sessions/memory-call';
import { listOpenChats } from '@/server/services/sessions/open-chats';
import { testHome } from '../support/home';
import { filesOfRelease } from '../support/sandbox';
import { addSessions, chat, runSql, stateDbFile } from '../support/state-db';

// What the Hermes that the tests run does not write.

const profile = 'default';
const ROWS = [
  { content: 'Remember that the ferry leaves at noon.', display_metadata: 'not JSON' },
  { content: 'Remember that the zeppelin is moored in Bergen.', display_kind: 'internal_notification' },
  { content: 'Remember that the zeppelin is painted green.', display_metadata: '{"model_only": true}' },
  { content: 'Take the ferry instead.', display_kind: 'steer' },
];
const SHOWN = [ROWS[0], ROWS[1], ROWS[3]].map(({ content }, place) => [place === 1 ? 'system' : 'user', content]);

test("notifications and rows for the model alone are not the user's words, and a one-turn chat's are", async () => {
  const home = testHome();
  addSessions(home, [
    { ...chat('a'), source: 'oneshot', messages: ROWS.map(({ content }) => ({ role: 'user', content })) },
  ]);
  const updates = ROWS.flatMap(({ content, ...marks }) =>
    Object.entries(marks).map(
      ([column, value]) => `UPDATE messages SET ${column} = '${value}' WHERE content = '${content}'`,
    ),
  );
  runSql(home, ['ALTER TABLE messages ADD COLUMN display_metadata TEXT', ...updates].join(';'));
  const json = async (...args) => (await home.cli([...args, '--json'])).json();

  expect((await json('sessions', 'show', 'a')).messages.map(({ role, text }) => [role, text])).toEqual(SHOWN);
  expect((await json('sessions', 'search', 'zeppelin')).results).toEqual([]);
  expect((await json('sessions', 'search', 'ferry')).results).toMatchObject([{ source: 'oneshot', hitCount: 2 }]);
  expect((await json('doctor', 'The zeppelin is moored in Bergen')).verdict).toBe('not_found');
  expect((await json('doctor', 'The ferry leaves at noon')).verdict).toBe('asked_not_saved');
});

test('an import reads them in the same way', () => {
  const { messages } = parseExportLine(
    JSON.stringify({ id: 'a', messages: ROWS.map((row) => ({ role: 'user', ...row })) }),
  );
  expect(messages.map(({ role, content }) => [role, content])).toEqual(SHOWN);
});

test('a prompt that an older release wrote after a rollback wins over the stale hash', async () => {
  const home = testHome();
  addSessions(home, [{ ...chat('a', 'Hello.'), prompt: 'From the later release.' }]);
  const state = await StateDb.open(stateDbFile(home));
  home.onRemove(() => state[Symbol.dispose]());
  const read = () => readSystemPrompt(state, 'a');
  expect(await read()).toBe('From the later release.');
  runSql(home, "UPDATE sessions SET system_prompt = 'After the rollback.'");
  expect(await read()).toBe('After the rollback.');
});

test.each([
  ['0.19.0', 'off'],
  ['0.21.5', 'default'],
])('on release %s, pruning that is not set is reported as %s', async (release, state) => {
  const home = testHome(filesOfRelease(release));
  addSessions(home, [chat('a')]);
  expect((await listOpenChats(home.ctx, { profile })).pruning.state).toBe(state);
});

test('a call that was interrupted was not refused', () => {
  const result = '{"error": "Tool execution cancelled by user interrupt", "status": "cancelled"}';
  expect(readMemoryCall('{}', result).outcome).toBe('unknown');
});

test.runIf(process.platform === 'linux')(
  "a terminal's record names its chat, unless it is older than the process",
  async () => {
    const home = testHome();
    addSessions(home, [chat('named'), chat('other')]);
    const launcher = path.join(home.root, 'hermes');
    fs.writeFileSync(launcher, 'import os\nprint(os.ttyname(0))\ninput("ready")');
    const relay = spawn('python3', [
      path.join(import.meta.dirname, '../support/relay-terminal.py'),
      'python3',
      launcher,
    ]);
    home.onRemove(() => relay.stdin.end() && once(relay, 'close'));
    let screen = '';
    relay.stdout.on('data', (text) => (screen += text));
    await expect.poll(() => screen).toContain('ready');

    const record = `terminal-sessions/tty-dev-pts-${/pts\/(\d+)/.exec(screen)[1]}`;
    home.write(record, JSON.stringify({ session_id: 'other', ts: Date.now() / 1000 - 3600 }));
    expect((await listOpenChats(home.ctx, { profile })).chats).toEqual([]);
    home.write(record, JSON.stringify({ session_id: 'named', ts: Date.now() / 1000 }));
    expect((await listOpenChats(home.ctx, { profile })).chats).toMatchObject([{ sessionId: 'named', guessed: false }]);
  },
);
