import fs from 'node:fs';
import { expect, test } from 'vitest';
import { testHome } from '../support/home';
import { addHermes } from '../support/real-hermes';

test('a conversation that Hermes has pruned is still found and read, and its own session file imports', async () => {
  const home = testHome({ 'config.yaml': 'sessions:\n  write_json_snapshots: true\n' });
  const memdesk = async (...args) => (await home.cli(['sessions', ...args, '--json'])).json();
  const hermes = await addHermes(home);
  const chat = await hermes.openChat();
  await chat.say('Tell me about quokkas');
  await chat.exit();
  const [{ sessionId }] = (await memdesk('search', 'quokkas')).results;
  const said = async (...args) =>
    (await memdesk('show', sessionId, ...args)).messages.map(({ role, text }) => [role, text]);
  const before = await said();
  expect(before).toEqual([
    ['user', 'Tell me about quokkas'],
    ['assistant', 'Noted.'],
  ]);

  home.write('profiles/other/config.yaml', '');
  fs.cpSync(home.at('sessions'), home.at('profiles/other/sessions'), { recursive: true });
  expect(await memdesk('import', home.at('profiles/other'), '-p', 'other')).toMatchObject({ added: 1, failed: 0 });
  expect(await said('-p', 'other')).toEqual(before);

  expect(await memdesk('archive', 'on', '-p', 'default')).toMatchObject({ sessions: 1, pruned: 0 });
  await hermes.run('sessions', 'prune', '--source', 'cli', '--yes');
  expect(await hermes.run('sessions', 'list')).not.toContain(sessionId);

  expect(await said('-p', 'default')).toEqual(before);
  await memdesk('index', '--rebuild');
  for (const q of ['quokkas', 'quokas', sessionId.split('_').at(-1)])
    expect((await memdesk('search', q, '-p', 'default')).results, q).toMatchObject([{ sessionId, store: 'archive' }]);
  expect((await memdesk('export', sessionId)).content).toContain('Tell me about quokkas');
});
