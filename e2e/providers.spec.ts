import Database from 'better-sqlite3';
import { honchoApi } from '../test/providers/stand-ins/honcho';
import { HOLOGRAPHIC_PLUGIN, installHermes } from '../test/providers/stand-ins/programs';
import { KEY, Reply, startStandIn } from '../test/providers/stand-ins/server';
import { expect, expectAccessible, holdAnswer, MEMORY, store, test } from './support/fixtures';

const LONG = `灯塔的钥匙在港务处。${'Climb one more step and rest. '.repeat(20)}The lamp is at the top.`;

test('activates Holographic, moves an entry to it, recalls it, and sees a long recall spill', async ({
  page,
  sandbox,
  open,
}) => {
  const files = { 'SOUL.md': '', [MEMORY]: store(LONG, 'Stays.'), ...HOLOGRAPHIC_PLUGIN };
  for (const [name, text] of Object.entries(files)) sandbox.write(name, text);
  await open('/providers');
  await expect(page.getByText('have not run against the live service')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('link', { name: /^Holographic/ }).click();
  await page.getByRole('button', { name: 'Activate' }).click();
  await expect(page.getByText('Restart Hermes', { exact: true })).toBeVisible();
  expect(sandbox.read('config.yaml')).toContain('provider: holographic');

  await page.getByRole('link', { name: 'Memory', exact: true }).click();
  await page.getByRole('button', { name: 'More', exact: true }).first().click();
  await page.getByRole('menuitem', { name: 'Move to provider' }).click();
  await expect(page.getByRole('dialog')).toContainText('cannot tell Chinese words apart');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Move', exact: true }).click();
  await expect(page.getByText('Moved to Holographic')).toBeVisible();
  expect(sandbox.read(MEMORY)).toBe('Stays.');

  await page.getByRole('link', { name: 'Providers', exact: true }).click();
  await page.getByRole('link', { name: /^Holographic/ }).click();
  await expect(page.getByRole('list', { name: 'Memories' })).toContainText('灯塔的钥匙');
  await page.getByRole('radio', { name: 'Recall and spill' }).click();
  await page.getByLabel('A message to the agent').fill('钥匙在哪里？');
  await page.keyboard.press('Enter');
  const result = page.getByRole('region', { name: 'What the model would get' });
  await expect(result).toContainText('Arrives whole');
  await expect(result).toContainText(LONG);

  await page.getByRole('switch', { name: /Spill recall at the limit/ }).click();
  await page.getByLabel('Limit, in characters').fill('lots');
  await expect(page.getByText('Enter whole numbers')).toBeVisible();
  await page.getByLabel('Limit, in characters').fill('３００');
  await page.getByLabel('Head kept').fill('40');
  await page.getByLabel('Tail kept').fill('23');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(result).toContainText('holographic memory prefetch output truncated — 663 chars');
  await expect(result.getByRole('group', { name: 'What the model would lose' }).locator('pre')).toHaveText(
    LONG.slice(10, -23),
  );
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Write the spill file' }).click();
  await page.getByRole('button', { name: /^no-session\// }).click();
  await expect(page.getByRole('dialog')).toContainText(LONG);
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Clear all' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByText('Nothing has spilled in this profile.')).toBeVisible();
});

test('contacts a provider only once it is opened, takes a key, and adds and deletes', async ({
  page,
  sandbox,
  open,
}) => {
  const honcho = await startStandIn(honchoApi);
  sandbox.onRemove(honcho.close);
  honcho.shelf.add('hermes/hermes/ada', '<img src=x onerror=alert(1)> likes rain');
  sandbox.write('honcho.json', JSON.stringify({ baseUrl: honcho.url, peerName: 'ada', apiKey: 'an-expired-key' }));
  await open('/providers');
  const row = page.getByRole('link', { name: /^Honcho/ });
  await expect(row).toContainText('Not checked');
  expect(honcho.requests).toEqual([]);

  await row.click();
  await expect(page.getByText('Honcho did not accept the key')).toBeVisible();
  await page.getByRole('radio', { name: 'Settings' }).click();
  await page.getByLabel('API key').fill(KEY);
  await page.keyboard.press('Enter');
  await expect(page.getByText('Reachable')).toBeVisible();
  await expect(page.getByLabel('API key')).toHaveValue('');
  expect(await page.content()).not.toContain(KEY);
  await expectAccessible(page);

  await page.getByRole('radio', { name: 'Memories' }).click();
  await page.getByRole('button', { name: 'Add' }).click();
  await page.getByRole('textbox', { name: 'Text' }).fill('喜欢下雨天');
  await page.getByRole('button', { name: 'Store' }).click();
  const rows = page.getByRole('list', { name: 'Memories' }).getByRole('listitem');
  await expect(rows).toContainText(['喜欢下雨天', '<img src=x']);
  await rows.last().getByRole('button', { name: 'Delete' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(rows).toHaveCount(1);
  expect(honcho.shelf.rows.map(({ text }) => text)).toEqual(['喜欢下雨天']);

  honcho.failWith(() => new Reply(429));
  await page.context().addCookies([{ name: 'memdesk_locale', value: 'zh', url: page.url() }]);
  await page.setViewportSize({ width: 390, height: 800 });
  await page.reload();
  await expect(page.getByText('Honcho 正在限流')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('radio', { name: '设置' }).click();
  await page.getByLabel('服务地址').fill('honcho');
  await page.keyboard.press('Enter');
  await expect(page.getByText('地址须以 http:// 或 https:// 开头。')).toBeVisible();
});

test('offers to index the Holographic facts that have no vector', async ({ page, sandbox, open }) => {
  await sandbox.cli(['providers', 'add', 'Ada Lovelace keeps the lighthouse key.']);
  new Database(sandbox.at('memory_store.db')).exec('UPDATE facts SET hrr_vector = NULL').close();
  await open('/providers?provider=holographic');
  await expect(page.getByText('1 fact has no vector')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Index now' }).click();
  await expect(page.getByText('Every fact has a vector now.')).toBeVisible();
});

test('shows the disclosure, then installs with live output', async ({ page, sandbox, open }) => {
  installHermes(sandbox);
  sandbox.write('install-mode', 'wait');
  sandbox.write('config.yaml', 'memory:\n  provider: mem0\n');
  await open('/providers?provider=honcho');
  await page.getByRole('button', { name: 'Install' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByText('Every turn goes to the honcho cloud.', { exact: true })).toBeVisible();
  await expect(dialog).toContainText('mem0 is the active provider');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Install' }).click();
  await expect(dialog.getByRole('log')).toContainText('Cloning honcho');
  sandbox.write('go', '');
  await expect(dialog).toContainText('Installed and verified');
  await expect(dialog).toContainText('It is active now, in place of mem0.');
  await dialog.getByRole('button', { name: 'Done' }).click();
  await expect(page.getByRole('button', { name: 'Turn off' })).toBeVisible();
});

test('keeps what is typed while a key is saved, and removes the key', async ({ page, sandbox, open }) => {
  const honcho = await startStandIn(honchoApi);
  sandbox.onRemove(honcho.close);
  sandbox.write('honcho.json', JSON.stringify({ baseUrl: honcho.url, peerName: 'ada', apiKey: 'an-expired-key' }));
  await open('/providers');
  await page.getByRole('link', { name: /^Honcho/ }).click();
  await page.getByRole('radio', { name: 'Settings' }).click();
  await page.getByLabel('API key').fill(KEY);
  const answer = await holdAnswer(page, 'providers.configure');
  await page.keyboard.press('Enter');
  await page.getByLabel('Workspace').fill('attic');
  await answer();
  await expect(page.getByLabel('API key')).toHaveValue('');
  await expect(page.getByLabel('Workspace')).toHaveValue('attic');

  // The new key went into this profile's block of the file, so the expired one takes over until it is removed too.
  for (const outcome of ['Hermes will now use the key in', 'The key is removed.']) {
    await page.getByRole('button', { name: 'Remove the key' }).click();
    await expect(page.getByRole('dialog')).toContainText('honcho.json');
    await page.getByRole('dialog').getByRole('button', { name: 'Remove the key' }).click();
    await expect(page.getByText(outcome)).toBeVisible();
  }
  expect(JSON.parse(sandbox.read('honcho.json'))).toMatchObject({ hosts: { hermes: { apiKey: '' } }, apiKey: '' });
});
