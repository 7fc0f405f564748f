import fs from 'node:fs';
import { expect, test } from 'vitest';
import { eraseText } from '@/server/services/erase/erase-text';
import { createPoint } from '@/server/services/install/restore-points/create-point';
import { restoreFile } from '@/server/services/install/restore-points/restore-file';
import { MEMORY, testHome } from '../support/home';
import { addHermes, calling } from '../support/real-hermes';

const READ = `from hermes_state import SessionDB
db = SessionDB()
[session] = db.search_sessions()
result = {"id": session["id"], "messages": db.get_messages(session["id"]),
  "hits": [len(db.search_messages(word)) for word in ("quokka", "zebra4821")]}`;

test('Hermes reads, searches and resumes a conversation that was erased in a point and then restored', async () => {
  const { ctx, at, read, ...home } = testHome({ 'config.yaml': '' });
  const hermes = await addHermes({ ...home, at });
  await hermes.turn(
    calling('memory', { action: 'add', target: 'memory', content: 'The quokka code is zebra4821 now' }),
  );
  const before = await hermes.python(READ);
  const config = read('config.yaml');
  const { id } = await createPoint(ctx, { conversations: true });
  // A secret, a role, a part of the session's id, and a number in the config.
  for (const text of ['zebra4821', 'assistant', before.id.slice(0, 4), '128000'])
    await eraseText(ctx, { text, fromMemory: true });
  fs.rmSync(at('config.yaml'));
  for (const path of ['state.db', 'config.yaml']) await restoreFile(ctx, { id, profile: 'default', path });

  expect([read('config.yaml'), read(MEMORY)]).toEqual([config, 'The quokka code is now']);
  expect(fs.readFileSync(at('state.db')).includes('zebra4821')).toBe(false);
  const after = await hermes.python(READ);
  const structure = ({ messages }) => messages.map((row) => [row.session_id, row.role, row.tool_call_id]);
  expect(structure(after)).toEqual(structure(before));
  expect(JSON.parse(after.messages[1].tool_calls[0].function.arguments).content).toBe(
    'The quokka code is [erased] now',
  );
  expect(before.hits.every((count) => count > 0)).toBe(true);
  expect(after.hits).toEqual([before.hits[0], 0]);
  await hermes.turn('And again', '--resume', before.id);
  expect((await hermes.python(READ)).messages).toHaveLength(before.messages.length + 2);
});
