import { expect, test } from 'vitest';
import { testHome } from '../support/home';
import { addHermes, calling } from '../support/real-hermes';

const DENIED = 'The boiler is serviced every October.';
const UNANSWERED = 'The greenhouse key hangs behind the pantry door.';
const saving = (content) => calling('memory', { action: 'add', target: 'memory', content });

test('a denied write and an unanswered one are told from a refusal', { timeout: 300_000 }, async () => {
  const home = testHome({ 'config.yaml': 'memory:\n  write_approval: true\n' });
  const hermes = await addHermes(home);
  const chat = await hermes.openChat();
  await chat.type(saving(DENIED));
  await chat.waitFor('Deny');
  chat.press('3');
  await chat.waitFor('RESULT');
  expect(hermes.model.turns.at(-1).toolResult).toContain('denied by user');
  await chat.type(saving(UNANSWERED));
  await chat.waitFor('Deny');
  await chat.kill();

  const json = async (...args) => (await home.cli([...args, '--json'])).json();
  const [{ sessionId }] = (await json('sessions', 'list')).sessions;
  expect((await home.cli(['sessions', 'show', sessionId])).stdout).toMatch(
    /memory, declined, or the prompt timed out[^]*memory, no result was recorded/,
  );
  expect((await json('lost')).items).toMatchObject([
    { kind: 'no_result', draft: UNANSWERED },
    { kind: 'declined', draft: DENIED },
  ]);
  expect((await home.cli(['lost'])).stdout).toContain('No lost memories listed, and 2 declined or unanswered writes');
  expect((await json('doctor', DENIED)).verdict).toBe('declined');
  expect((await json('doctor', UNANSWERED)).verdict).toBe('no_result');
  expect((await json('doctor', DENIED, '--fix')).diagnosis.verdict).toBe('saved');
});
