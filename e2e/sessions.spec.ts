import fs from 'node:fs';
import { renderBlock } from '@/server/rules/memory/prompt-block';
import { addSessions, chat, memoryCall, runSql, toolCall, turns } from '../test/support/state-db';
import { expect, expectAccessible, holdAnswer, MEMORY, store, test } from './support/fixtures';

const results = (page) => page.getByRole('list', { name: 'Results' }).getByRole('link');
const transcript = (page) => page.getByRole('region', { name: 'Transcript' });

test('finds a conversation while typing, in any profile, and follows new messages', async ({ page, sandbox, open }) => {
  addSessions(sandbox, [{ ...chat('a', 'The greenhouse thermostat is broken'), title: 'Repairs' }]);
  addSessions(sandbox, [chat('w', '会议室的投影仪坏了')], 'work');
  await open('/sessions');
  await expect(page.getByRole('list', { name: 'Recent conversations' })).toContainText('Repairs');
  const box = page.getByRole('searchbox', { name: 'Search conversations' });
  await page.keyboard.press('/');
  await page.keyboard.type('thermos');
  await expect(results(page).locator('mark')).toHaveText(['thermostat']);

  await box.fill('投影仪怎么了');
  await expect(results(page)).toContainText(['work']);
  await box.press('Enter');
  await expect(transcript(page).locator('mark')).toHaveText(['投影仪']);
  addSessions(sandbox, [chat('w', '已经修好了')], 'work');
  await page.reload();
  await expect(transcript(page)).toContainText('已经修好了');
  addSessions(sandbox, [chat('w', '谢谢你')], 'work');
  await expect(transcript(page)).toContainText('谢谢你');
  await page.getByRole('button', { name: 'Filters' }).click();
  await expectAccessible(page);

  await box.fill('"no such phrase" greenhouse');
  await expect(page.getByText('No conversation has “no such phrase”')).toBeVisible();
  await page.getByLabel('Said by').selectOption('assistant');
  await expect(page.getByText('No conversation matches')).toBeVisible();
});

test('opens 10,000 messages at the hit and steps between hits', async ({ page, sandbox, open }) => {
  const texts = Array.from({ length: 10_000 }, (_, n) => `Turn ${n}. ${'Some more words. '.repeat(n % 40)}`);
  texts[7000] = 'A pelican landed';
  texts[300] = `${'A long preamble.\n'.repeat(200)}Then the other pelican left.`;
  addSessions(sandbox, [chat('long', ...texts)]);
  await open('/sessions?q=pelican');
  await results(page).click();
  await expect(transcript(page).getByText('A pelican landed')).toBeInViewport();
  await expect(transcript(page)).toContainText('2 of 2');
  expect(await transcript(page).getByRole('listitem').count()).toBeLessThan(60);
  await page.keyboard.press('n');
  await expect(transcript(page)).toContainText('1 of 2');
  await expect(transcript(page).locator('[aria-current] mark')).toBeInViewport();
  await page.getByRole('searchbox', { name: 'Find in this conversation' }).fill('9999');
  await expect(transcript(page).locator('mark', { hasText: '9999' })).toBeInViewport();
});

test('shows outcomes, folds tools, keeps HTML as text, and exports', async ({ page, sandbox, open }) => {
  const add = (content, result) => memoryCall({ action: 'add', target: 'memory', content }, result);
  const html = '<img src="http://127.0.0.1:9/x.png" onerror="alert(1)"> ![x](http://127.0.0.1:9/y.png)';
  const messages = [
    { role: 'user', content: html, compacted: true },
    ...toolCall('terminal', { command: 'ls' }, `${'file\n'.repeat(200)}last-file`),
    ...add('One', { success: true }),
    ...add('Two', { success: true, staged: true, pending_id: 'abc' }),
    ...memoryCall({ action: 'add', target: 'user', content: 'Three' }, { success: false, error: 'Memory is full' }),
  ];
  addSessions(sandbox, [{ ...chat('a'), messages }]);
  await open('/sessions?session=a');
  const pane = transcript(page);
  await expect(pane.getByRole('listitem')).toContainText([html, 'terminal', 'Saved', 'Staged for approval', 'Refused']);
  await expect(pane.getByText('compacted')).toBeVisible();
  await expect(pane.locator('img')).toHaveCount(0);
  await expectAccessible(page);
  await expect(pane).not.toContainText('last-file');
  await pane.getByRole('button', { name: /terminal/ }).click();
  await expect(pane).toContainText('last-file');

  await pane.getByRole('button', { name: 'Make it a draft' }).click();
  await expect(page.getByRole('radio', { name: 'USER.md' })).toBeChecked();
  await page.getByRole('button', { name: 'Cancel' }).click();

  await pane.getByRole('button', { name: 'Export' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'Export as Markdown' }).click();
  expect(fs.readFileSync(await (await download).path(), 'utf8')).toContain('**refused**');
});

test('turns selected text into a saved entry', async ({ page, sandbox, open }) => {
  addSessions(sandbox, [chat('a', 'The spare key is with the neighbour.')]);
  await open('/sessions?session=a');
  await transcript(page).getByText('The spare key').selectText();
  await page.getByRole('button', { name: 'Remember this', exact: true }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('+36');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Open in the editor' }).click();
  await page.getByRole('button', { name: /^Save/ }).click();
  await expect
    .poll(() => fs.existsSync(sandbox.at(MEMORY)) && sandbox.read(MEMORY))
    .toBe('The spare key is with the neighbour.');
});

test('advises /new for a chat that lacks an entry, in Chinese on a phone', async ({ page, context, sandbox, open }) => {
  sandbox.write(MEMORY, store('旧的记忆', '新的记忆'));
  sandbox.write('profiles/work/state.db', 'damaged '.repeat(100));
  addSessions(sandbox, [
    { ...chat('a'), source: 'telegram', route: true, prompt: '旧的记忆', messages: turns('你好') },
  ]);
  await page.setViewportSize({ width: 390, height: 800 });
  await context.addCookies([{ name: 'memdesk_locale', value: 'zh', domain: '127.0.0.1', path: '/' }]);
  await open('/');
  await page.getByRole('link', { name: /还没看到最新的记忆/ }).click();
  await expect(page.getByRole('list', { name: /从 MEMORY.md 得到的记忆/ })).toHaveText('新的记忆');
  await expectAccessible(page);
  await page.getByRole('link', { name: '查看会话' }).click();
  await expect(page.getByRole('region', { name: '对话记录' })).toContainText('你好');
  await expectAccessible(page);
  await page.getByRole('button', { name: '关闭对话记录' }).click();
  await expect(page.getByRole('list', { name: '最近的会话' }).getByRole('link')).toBeFocused();
  await page.getByRole('searchbox').fill('你好');
  await expect(page.getByRole('list', { name: '搜索结果' })).toContainText('你好');
  await expect(page.getByRole('alert').filter({ hasText: 'work' })).toContainText('已损坏');
  await expectAccessible(page);
});

test('the editor says that an open chat still has a deleted entry', async ({ page, sandbox, open }) => {
  const entries = ['Backups run at 02:00.', 'The router is in the hall.'];
  sandbox.write(MEMORY, store(...entries));
  const prompt = renderBlock('memory', entries, 2200, undefined);
  addSessions(sandbox, [{ ...chat('a', 'Hello'), source: 'telegram', route: true, prompt }]);
  await open('/memory');
  await sandbox.cli(['memory', 'remove', 'router']);
  await page.getByRole('link', { name: 'See the difference' }).click();
  await expect(page.getByText('This chat still has an entry')).toBeVisible();
  await expect(page.getByRole('list', { name: /What it still has/ })).toHaveText('The router is in the hall.');
  await expectAccessible(page);
});

test('corrects a word with a way back, keeps "Show more", and reaches the end of a long message', async ({
  page,
  sandbox,
  open,
}) => {
  const long = `${'A long preamble.\n'.repeat(2000)}The pelican left.`;
  addSessions(sandbox, [
    ...Array.from({ length: 30 }, (_, n) => chat(`s${n}`, 'The thermostat is broken')),
    chat('long', 'Hello', long, 'Goodbye'),
  ]);
  await open('/sessions?q=thermstat');
  await expect(page.getByText('Showing results for “thermostat”')).toBeVisible();
  await page.getByRole('button', { name: 'Show more' }).click();
  await expect(results(page)).toHaveCount(30);
  await page.getByRole('link', { name: 'Doctor' }).click();
  await expect(page).toHaveURL(/doctor/);
  await page.goBack();
  await expect(results(page)).toHaveCount(30);
  await page.getByRole('button', { name: 'Search as typed' }).click();
  await expect(page.getByText('No conversation matches')).toBeVisible();

  await page.getByRole('searchbox', { name: 'Search conversations' }).fill('pelcan');
  await results(page).filter({ hasText: 'pelican' }).click();
  await expect(transcript(page).locator('mark')).toBeInViewport();
  await expect(transcript(page)).toContainText('1 of 1');
});

test('offers the archive where Hermes prunes, and keeps what it pruned until that is deleted', async ({
  page,
  sandbox,
  open,
}) => {
  sandbox.write('config.yaml', 'sessions:\n  auto_prune: true\n');
  addSessions(sandbox, [chat('a', 'The heron left'), chat('b', 'Hello')]);
  await open('/sessions');
  await page.getByRole('button', { name: 'Turn on the archive' }).click();
  await expect(page.getByRole('button', { name: 'Turn on the archive' })).toBeHidden();
  await page.getByRole('link', { name: 'Settings' }).click();
  await expect(page.getByText(/^2 sessions in \d/)).toBeVisible();
  runSql(sandbox, "DELETE FROM messages WHERE session_id = 'a'; DELETE FROM sessions WHERE id = 'a'");
  await expect(page.getByText('Hermes no longer has 1 of them')).toBeVisible();
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Sessions' }).click();
  await page.getByRole('searchbox', { name: 'Search conversations' }).fill('heron');
  await expect(results(page)).toContainText('only in the archive');
  await results(page).click();
  await expect(transcript(page)).toContainText('The heron left');
  await page.getByRole('button', { name: 'Delete session' }).click();
  await page.getByRole('button', { name: 'Delete for good' }).click();
  await expect(page.getByText('No conversation matches')).toBeVisible();
});

test('Enter waits for the results of what is in the box', async ({ page, sandbox, open }) => {
  addSessions(sandbox, [chat('a', 'The thermostat is broken'), chat('b', 'The projector is mended')]);
  await open('/sessions?q=thermostat');
  await expect(results(page)).toContainText(['thermostat']);
  const answer = await holdAnswer(page, 'search');
  const box = page.getByRole('searchbox', { name: 'Search conversations' });
  await box.fill('projector');
  await Promise.all([page.waitForRequest((request) => request.postData()?.includes('projector')), box.press('Enter')]);
  expect(page.url()).not.toContain('session=');
  await answer();
  await expect(transcript(page)).toContainText('The projector is mended');
});
