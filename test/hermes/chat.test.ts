import { expect, test } from 'vitest';
import { MEMORY, store, testHome } from '../support/home';
import { addHermes, calling } from '../support/real-hermes';

test("shows a fact that a chat saves, and the next prompt holds memdesk's block byte for byte", async () => {
  const home = testHome({ [MEMORY]: store('Backups run at 02:00.') });
  const hermes = await addHermes(home);

  const saved = await hermes.turn(calling('memory', { action: 'add', target: 'memory', content: '用户住在上海。' }));
  expect(JSON.parse(saved.toolResult).success).toBe(true);

  const { entries, block } = (await home.cli(['memory', 'list', '--target', 'memory', '--json'])).json();
  expect(entries.map(({ text }) => text)).toEqual(['Backups run at 02:00.', '用户住在上海。']);
  expect((await hermes.turn('Hello')).prompt).toContain(block);
});

test('an open chat that saves a fact keeps the one that memdesk added meanwhile', async () => {
  const home = testHome({ [MEMORY]: store('Backups run at 02:00.') });
  const chat = await (await addHermes(home)).openChat();
  await chat.say('Hello');

  expect((await home.cli(['memory', 'add', 'The NAS is called attic.'])).code).toBe(0);
  await chat.say(calling('memory', { action: 'add', target: 'memory', content: 'Deploys go out on Tuesdays.' }));
  await chat.exit();

  expect(home.read(MEMORY)).toBe(
    store('Backups run at 02:00.', 'The NAS is called attic.', 'Deploys go out on Tuesdays.'),
  );
});
