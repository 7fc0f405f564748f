import fs from 'node:fs';
import { expect, expectAccessible, MEMORY, test, USER } from './support/fixtures';

test('shows the demo when there is no home, and creates one only when asked', async ({ page, open, sandbox }) => {
  fs.rmdirSync(sandbox.home);
  await open();
  await expect(page.getByText('Demo home.')).toBeVisible();
  await page.getByRole('button', { name: 'Open a real home' }).click();
  await page.keyboard.press('Enter');
  await expect(page.getByText('There is no such folder.')).toBeVisible();
  expect(fs.existsSync(sandbox.home)).toBe(false);

  await page.getByRole('button', { name: 'Create it' }).click();
  await expect(page.getByText(sandbox.home, { exact: true })).toBeVisible();
  await expect(page.getByText('Demo home.')).toBeHidden();
  await expect(page.getByText('Nothing needs you right now.')).toBeVisible();
});

test('lets in only a browser that has the token', async ({ page, sandbox }) => {
  const server = await sandbox.serve();
  await page.goto(server.origin);
  await page.getByLabel('Token').fill('a guess');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('That token is not right');
  await expectAccessible(page);
  await page.getByLabel('Token').fill(sandbox.env.MEMDESK_TOKEN);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'Overview' })).toBeVisible();
  expect(page.url()).toBe(`${server.origin}/`);
  expect(await page.evaluate(() => document.cookie)).toBe('');
});

test('changes page, profile, theme and language from the palette, and remembers them', async ({
  page,
  open,
  sandbox,
}) => {
  sandbox.write('profiles/work/.env', '');
  sandbox.write(`profiles/work/${MEMORY}`, 'A work note');
  await open();
  await expect(page.getByRole('meter')).toHaveCount(4);
  const run = async (text) => {
    await page.keyboard.press('Control+k');
    await page.getByRole('combobox').fill(text);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog')).toBeHidden();
  };
  await run('memory');
  await expect(page).toHaveTitle('Memory · memdesk');
  await run('work');
  await expect(page.getByText('A work note')).toBeVisible();
  await run('dark');
  await run('中文');
  await page.reload();
  await expect(page.getByRole('heading', { name: '记忆', exact: true })).toBeVisible();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expect(page.getByText('A work note')).toBeVisible();
  await page.keyboard.press('Control+k');
  await expectAccessible(page);
});

test('creates a profile, but not on the Enter that ends a composition', async ({ page, open, sandbox }) => {
  await open();
  await page.getByRole('button', { name: 'New profile' }).click();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Input.imeSetComposition', { text: 'yan', selectionStart: 3, selectionEnd: 3 });
  await page.keyboard.press('Enter');
  await devtools.send('Input.insertText', { text: '研究' });
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toContainText('cannot name a profile');

  await page.getByLabel('Name').fill('research');
  // A click beside the dialog keeps what was typed.
  await page.mouse.click(5, 5);
  await page.getByLabel('Name').press('Enter');
  await expect(page.getByRole('button', { name: 'Profile: research' })).toBeVisible();
  expect(fs.readdirSync(sandbox.at('profiles'))).toEqual(['research']);
});

test('says what is wrong, in Chinese too', async ({ page, open, sandbox, context }) => {
  sandbox.write('config.yaml', 'memory: [');
  const server = await open('/memory?profile=nobody');
  await expect(page.getByText('There is no profile “nobody”.')).toBeVisible();
  await context.addCookies([{ name: 'memdesk_locale', value: 'zh', url: server.origin }]);
  await page.goto(`${server.origin}/memory`);
  await expect(page.getByText('请先用编辑器修正')).toBeVisible();
  await page.goto(server.origin);
  await page.getByRole('button', { name: '新建档案' }).click();
  await page.getByLabel('名称').fill('a'.repeat(201));
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toContainText('内容太长，最多 200 个字符。');
  await page.goto(`${server.origin}/nowhere`);
  await expect(page.getByText('这个地址没有对应的页面。')).toBeVisible();
});

test('stays on the page while the server is away, and goes on when it is back', async ({ page, open, sandbox }) => {
  const server = await open();
  const link = page.getByRole('link', { name: 'Settings' });
  await expect(page.getByRole('heading', { name: 'Needs you' })).toBeVisible();
  await server.stop();
  await expect(page.getByRole('main')).toContainText('The connection to memdesk is lost');
  await link.click();
  await expect(page.getByRole('region', { name: /^Notifications/ })).toContainText('memdesk is not answering');
  await expect(page.getByRole('heading', { name: 'Overview' })).toBeVisible();

  await sandbox.serve(['--port', new URL(server.origin).port]);
  await link.click();
  await expect(page.getByRole('heading', { name: 'Settings', exact: true })).toBeVisible();
});

test('keeps an error in view while it tries again', async ({ page, open, sandbox }) => {
  sandbox.write('memories/MEMORY.md/inside', '');
  await open('/memory');
  await expect(page.getByText('not a regular file')).toBeVisible();
  const retry = page.getByRole('button', { name: 'Try again' });
  await retry.focus();
  const answered = page.waitForResponse(/memory\.read/);
  await page.keyboard.press('Enter');
  await answered;
  await expect(retry).toBeFocused();
});

test('opens every page with its first queries answered, and with no secret', async ({ page, open, sandbox }) => {
  sandbox.write(MEMORY, 'A prefetched note');
  sandbox.write('.env', 'MEM0_API_KEY=m0-planted-secret\n');
  sandbox.write('profiles/work/.env', '');
  sandbox.write(`profiles/work/${USER}`, 'A colleague');
  const { origin } = await open();
  const asked = [];
  page.on('request', (request) => request.method() === 'POST' && asked.push(request.url().split('/').at(-1)));
  const shell = ['profiles.list', 'home.read', 'pending.counts'];
  for (const [path, queries, text] of [
    ['/', ['profiles.overview'], 'Needs you'],
    ['/memory', ['memory.read'], 'A prefetched note'],
    ['/memory?profile=work&target=user', ['memory.read'], 'A colleague'],
    ['/pending', ['pending.list'], 'Pending'],
    ['/sessions', ['sessions.openChats'], 'Sessions'],
    ['/doctor', ['doctor.lost', 'doctor.health'], 'Doctor'],
    ['/providers', ['providers.status'], 'Holographic'],
    ['/connect', ['agents.launch'], 'mcp'],
    ['/update', ['update.status'], 'Update'],
    ['/settings', ['settings.read', 'settings.backups'], 'Settings'],
  ]) {
    // A server that has just started announces every file as changed, and the page rightly asks again.
    await expect(async () => {
      await page.goto('about:blank');
      asked.length = 0;
      const [response] = await Promise.all([page.goto(origin + path), page.waitForResponse(/home\.changes/)]);
      await expect(page.getByRole('main')).toContainText(text);
      await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
      expect(await response.text()).not.toMatch(new RegExp(`planted-secret|${sandbox.env.MEMDESK_TOKEN}`));
      expect(
        asked.filter((name) => [...shell, ...queries].includes(name)),
        path,
      ).toEqual([]);
    }).toPass({ timeout: 30_000 });
  }
  // The filters ask this procedure too, so its absence proves nothing: the list must show with no answer at all.
  await page.route('**/sessions.list', () => undefined);
  await page.goto(`${origin}/sessions`);
  await expect(page.getByText('No conversations to show')).toBeVisible();
});

test('shows what changed between the prefetch and the start of live updates', async ({ page, open, sandbox }) => {
  sandbox.write(MEMORY, 'Before');
  const stream = new Promise((resolve) => void page.route(/home\.changes/, resolve, { times: 1 }));
  await open('/memory');
  await expect(page.getByText('Before', { exact: true })).toBeVisible();
  sandbox.write(MEMORY, 'In between');
  // Long enough for the watcher to announce it to nobody.
  await page.waitForTimeout(1500);
  await (await stream).continue();
  await expect(page.getByText('In between')).toBeVisible();
});

test('shows a skeleton during a prefetch, and gives up on one that hangs', async ({ page, open, sandbox }) => {
  sandbox.write(MEMORY, 'Worth the wait');
  // Only the server asks with GET.
  const hang = `let api; Object.defineProperty(globalThis, 'memdeskApi', { set: (handler) => (api = handler), get: () => (request) =>
    request.method === 'GET' && request.url.includes('memory.read') ? new Promise(() => {}) : api(request) });`;
  const { origin } = await open('/memory', [], {
    nodeArgs: ['--import', `data:text/javascript,${encodeURIComponent(hang)}`],
  });
  await expect(page.getByText('Worth the wait')).toBeVisible();
  await page.goto(`${origin}/memory`, { waitUntil: 'commit' });
  await expect(page.getByRole('status', { name: 'Loading' })).toBeVisible();
  await expect(page.getByText('Worth the wait')).toBeVisible();
});

test('serves its manifest and icons with no cookie', async ({ page, open, request }) => {
  const { origin } = await open();
  const devtools = await page.context().newCDPSession(page);
  const { errors, data } = await devtools.send('Page.getAppManifest');
  expect(errors).toEqual([]);
  const touchIcon = await page.locator('link[rel=apple-touch-icon]').getAttribute('href');
  for (const path of [touchIcon, ...JSON.parse(data).icons.map(({ src }) => src)])
    expect((await request.get(origin + path)).headers()['content-type'], path).toBe('image/png');
  expect((await page.request.get(`${origin}/icon.svg`)).headers()['content-type']).toBe('image/svg+xml');
});

for (const [locale, theme, width] of [
  ['en', 'light', 1280],
  ['zh', 'dark', 1280],
  ['en', 'dark', 390],
  ['zh', 'light', 390],
]) {
  test(`every page of the demo passes axe in ${locale}, ${theme}, at ${width} px`, async ({ page, open, context }) => {
    await page.setViewportSize({ width, height: 860 });
    const cookie = (name, value) => ({ name, value, domain: '127.0.0.1', path: '/' });
    await context.addCookies([cookie('memdesk_locale', locale), cookie('memdesk_theme', theme)]);
    await open('/', ['--demo']);
    const links = page.locator('header nav a');
    await expect(links.first()).toBeVisible();
    for (const link of await links.all()) {
      await link.click();
      await expect(link).toHaveAttribute('aria-current', 'page');
      await expect(page.locator('h1')).toHaveText((await link.locator('span').first().textContent()) ?? '');
      await expect(page.locator('[role=status].animate-pulse')).toHaveCount(0);
      await expectAccessible(page);
    }
  });
}

test('the narrow navigation shows the current page, on opening and after the window narrows', async ({
  page,
  open,
}) => {
  const current = page.locator('header nav [aria-current=page]');
  await open('/settings', ['--demo']);
  await expect(current).toBeVisible();
  await page.setViewportSize({ width: 390, height: 800 });
  await expect(current).toBeInViewport({ ratio: 1 });
  await page.reload();
  await expect(page.getByRole('link', { name: /^Pending \d/ })).toBeAttached();
  await expect(current).toBeInViewport({ ratio: 1 });
});

test('the palette finds an entry of USER.md', async ({ page, open, sandbox }) => {
  sandbox.write(MEMORY, 'The printer is on floor 2.');
  sandbox.write(USER, '住在成都。');
  await open();
  await expect(page.getByRole('meter')).toHaveCount(2);
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox').fill('printer');
  await expect(page.getByRole('group', { name: 'In MEMORY.md' })).toContainText('floor 2');
  await page.getByRole('combobox').fill('成都');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('list', { name: 'Entries' })).toContainText('住在成都。');
});

test('says that our database is damaged or gone, and saves again with no restart', async ({ page, open, sandbox }) => {
  const file = `${sandbox.dataDirectory}/memdesk.db`;
  await sandbox.cli(['memory', 'add', 'One']);
  await open('/memory');
  await page.getByRole('button', { name: 'Add entry' }).click();
  await page.keyboard.type('Two');
  fs.writeFileSync(file, Buffer.alloc(8192, 'not a database'));
  await expect(page.getByText('own database is damaged')).toBeVisible();
  await page.reload();
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByRole('region', { name: 'Draft' })).toContainText('is damaged');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Set it aside' }).click();
  await page.getByRole('button', { name: 'Got it' }).click();
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByText('Saved.')).toBeVisible();
  expect(sandbox.read(MEMORY)).toContain('Two');

  fs.rmSync(file);
  await expect(page.getByText('own database was deleted')).toBeVisible();
});
