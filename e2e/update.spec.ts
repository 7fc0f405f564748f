import fs from 'node:fs';
import Sqlite from 'better-sqlite3';
import { takeLock } from '../server/system/lock';
import { addInstall, BROKEN_RELEASE, GOOD_RELEASE, killAfterStarting } from '../test/support/hermes-install';
import { expect, expectAccessible, MEMORY, test } from './support/fixtures';

const CONFIG = '# Mine.\n_config_version: 37\n';
const STEPS = ['Restore point', 'Code', 'Syntax check', 'Dependencies', 'Config migration', 'Restart gateways'];
const SLOW = { timeout: 120_000 };

// A test here runs several updates, and starts two servers.
test.describe.configure({ timeout: 600_000 });

async function installed(sandbox, releases) {
  sandbox.write('config.yaml', CONFIG);
  sandbox.write(MEMORY, 'Backups run at 02:00.');
  const install = await addInstall(sandbox);
  const target = await install.publish(releases);
  return { ...install, target, before: await install.startGateway() };
}

const stepsOf = (page, name = 'Steps') => page.getByRole('list', { name, exact: true }).getByRole('button');
const heading = (page, name) => expect(page.getByRole('heading', { name })).toBeVisible(SLOW);

for (const driver of ['hermes', 'git']) {
  test(`the ${driver} driver updates in six live steps, and rolls back`, async ({ page, sandbox, open }) => {
    const install = await installed(sandbox, GOOD_RELEASE);
    install.hook('migrate', 'while not (ROOT / "go-on").exists(): time.sleep(0.05)');
    const server = await open(`/update?driver=${driver}`);
    await heading(page, /0\.20\.4 .* is available/);
    await expect(page.getByText('Add the session_search toolset')).toBeVisible();
    await expectAccessible(page);

    await page.getByRole('button', { name: 'Update now' }).click();
    await expect(stepsOf(page).nth(4)).toHaveText('Config migrationRunning', SLOW);
    await expect(page.getByRole('region', { name: 'Log of Config migration' })).toContainText(/config/i);
    await expectAccessible(page);

    // Neither the tab nor the server is needed for it to go on.
    await page.goto('about:blank');
    await server.stop('SIGKILL');
    await open('/update');
    await expect(stepsOf(page).nth(4)).toHaveText('Config migrationRunning');
    sandbox.write('go-on', '');
    await heading(page, /Updated to 0\.20\.4/);
    await expect(stepsOf(page)).toHaveText(STEPS.map((name) => `${name}Done`));
    await expect(page.getByText('_config_version: 38')).toBeVisible();
    expect([install.head(), install.gateway().version]).toEqual([install.target, '0.20.4']);

    await page.getByLabel('Value for agent.restart_after_turn_timeout').fill('60');
    await page.keyboard.press('Enter');
    await expect(page.getByText('Set agent.restart_after_turn_timeout')).toBeVisible();
    await page.getByRole('button', { name: 'Skip all' }).click();
    await expect(page.getByRole('heading', { name: /New options/ })).toBeHidden();
    expect(sandbox.read('config.yaml')).toBe(
      '# Mine.\n_config_version: 38\nagent:\n  restart_after_turn_timeout: 60\n',
    );

    sandbox.write(MEMORY, 'Learned since.');
    await page.getByRole('button', { name: 'Roll back…' }).click();
    await expect(page.getByRole('dialog')).toContainText('has changed since, and is kept');
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Roll back', exact: true }).click();
    await heading(page, /Rolled back to 0\.20\.3/);
    expect([install.head(), install.gateway().version]).toEqual([install.first, '0.20.3']);
    expect([sandbox.read('config.yaml'), sandbox.read(MEMORY)]).toEqual([CONFIG, 'Learned since.']);
  });

  test(`with the ${driver} driver a broken release rolls itself back`, async ({ page, sandbox, open }) => {
    const install = await installed(sandbox, BROKEN_RELEASE);
    await open(`/update?driver=${driver}`);
    await page.getByRole('button', { name: 'Update now' }).click();
    await heading(page, /could not start, so Hermes is back at 0\.20\.3/);
    await expect(stepsOf(page).nth(3)).toHaveText('DependenciesFailed');
    await expect(page.getByRole('region', { name: 'Log of Dependencies' })).toContainText(
      "No module named 'tool_registry'",
    );
    await expect(stepsOf(page, 'Automatic rollback').nth(2)).toHaveText('CodeDone');
    await expectAccessible(page);
    expect([install.head(), install.gateway().version, sandbox.read('config.yaml')]).toEqual([
      install.first,
      '0.20.3',
      CONFIG,
    ]);
  });
}

test('after an automatic rollback each point says whether it is good or broken', async ({ page, sandbox, open }) => {
  const install = await installed(sandbox, BROKEN_RELEASE);
  // An update saves a point of its own only when it has a config to put back.
  install.hook('update', 'open(ROOT / "config.yaml", "a").write("added: 1\\n")');
  await sandbox.cli(['update', '--yes']);
  await open('/update?view=points');
  const points = page.getByRole('list', { name: 'Restore points' }).getByRole('listitem');
  await expect(points).toHaveText([/Before a rollbackBroken.*Roll back…/, /Before an updateGood.*Roll back…/]);
  await expectAccessible(page);
  await points.first().getByRole('button', { name: 'Roll back…' }).click();
  await expect(page.getByRole('dialog')).toContainText('Hermes was broken when');
});

test('an update that ended with the tab closed is shown once on return', async ({ page, sandbox, open }) => {
  await installed(sandbox, GOOD_RELEASE);
  await sandbox.cli(['update', '--yes', '--driver', 'git']);
  const { origin, api } = await open('/');
  await page.getByRole('link', { name: /ended while you were away/ }).click();
  await heading(page, /Updated to 0\.20\.4/);
  await heading(page, /New options/);
  await expect.poll(async () => (await api('GET', '/update')).body.unseen).toBeUndefined();
  await page.goto(`${origin}/update`);
  await heading(page, /up to date/);
});

test('a point is cancelled, a double click restores once, and a deleted profile comes back', async ({
  page,
  sandbox,
  open,
}) => {
  sandbox.write('SOUL.md', 'First.');
  sandbox.write('profiles/work/.env', 'KEY=1\n');
  await sandbox.cli(['restore-points', 'create']);
  sandbox.write('SOUL.md', 'Second.');
  fs.rmSync(sandbox.at('profiles/work'), { recursive: true });
  await open('/update?view=points');
  const points = page.getByRole('list', { name: 'Restore points' }).getByRole('listitem');

  const lock = await takeLock(`${sandbox.dataDirectory}/restore-points.lock`);
  await page.getByRole('button', { name: 'Make a restore point' }).click();
  await page.keyboard.press('Enter');
  await expect(page.getByRole('progressbar')).toBeVisible();
  await expect(page.getByRole('progressbar')).toHaveCSS('animation-name', 'stripes');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('dialog')).toContainText('Cancelled. No restore point was made.');
  lock[Symbol.dispose]();
  await page.getByRole('button', { name: 'Cancel' }).click();

  await page.getByRole('button', { name: 'Files' }).click();
  await page.getByRole('button', { name: 'Restore SOUL.md of default' }).dblclick();
  await expect(page.getByRole('button', { name: 'Overwrite it' })).toBeVisible();
  expect(sandbox.read('SOUL.md')).toBe('Second.');
  await page.getByRole('button', { name: 'Overwrite it' }).dblclick();
  await expect(page.getByText('Restored SOUL.md')).toHaveCount(1);
  await expect(page.getByRole('button', { name: 'Overwrite it' })).toBeHidden();
  await page.getByRole('button', { name: 'Done' }).click();
  await expect(points).toHaveCount(2);

  await page.getByRole('button', { name: 'Bring back “work”' }).click();
  await expect(page.getByRole('dialog')).toContainText('holds no conversations');
  await page.getByRole('button', { name: 'Bring it back' }).click();
  await expect(page.getByText('Brought back “work”')).toBeVisible();
  expect(sandbox.read('profiles/work/.env')).toBe('KEY=1\n');
});

test('Cancel stops an uninstall, and its result outlasts the home', async ({ page, sandbox, open }) => {
  const install = await installed(sandbox, GOOD_RELEASE);
  // The export waits for as long as this lock is held.
  const database = new Sqlite(sandbox.at('kanban.db'));
  database.exec('CREATE TABLE tasks (title); BEGIN EXCLUSIVE');
  await open('/update?view=uninstall');
  await page.getByLabel('Export to').fill('some/folder');
  await page.keyboard.press('Enter');
  await expect(page.getByText(/^That is \/.*some\/folder\./)).toBeVisible();
  await page.getByLabel('Export to').fill('~/out');
  await page.getByLabel('Also delete the Hermes home').check();
  await page.getByRole('button', { name: 'Uninstall…' }).click();
  await page.getByLabel('Type “delete everything” to confirm').fill('delete everything');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toContainText('Copying…', SLOW);
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('dialog')).toContainText('Cancelled. Nothing was removed');
  expect([install.directory, `${sandbox.root}/out`].map(fs.existsSync)).toEqual([true, false]);

  database.close();
  await page.getByRole('button', { name: 'Uninstall', exact: true }).click();
  await expect(page.getByText(`Your data is exported to ${sandbox.root}/out.`)).toBeVisible(SLOW);
  await expect(page.getByRole('link', { name: 'Overview' })).toBeHidden(SLOW);
  await expect(page.getByText('Hermes is uninstalled')).toBeVisible();
});

test('an interrupted update shows on the overview, and is finished from the page', async ({ page, sandbox, open }) => {
  const install = await installed(sandbox, GOOD_RELEASE);
  await sandbox.cli(['update', '--yes', '--driver', 'git'], { env: killAfterStarting('pip install') });
  await open('/');
  await page.getByRole('link', { name: /An update was interrupted/ }).click();
  await expect(page.getByRole('button', { name: 'Roll back…' })).toBeVisible();
  await page.getByRole('button', { name: 'Finish it' }).click();
  await heading(page, /Updated to 0\.20\.4/);
  expect(install.gateway().version).toBe('0.20.4');
});

test('a refusal, restore points and the uninstall work in Chinese at phone width', async ({
  page,
  context,
  sandbox,
  open,
}) => {
  const install = await installed(sandbox, GOOD_RELEASE);
  install.edit('toolsets.py', 'MINE = 1\n');
  await context.addCookies([{ name: 'memdesk_locale', value: 'zh', domain: '127.0.0.1', path: '/' }]);
  await page.setViewportSize({ width: 390, height: 800 });
  await open('/update');
  await expect(page.getByText(/有未提交的修改：toolsets\.py/)).toBeVisible();
  await expect(page.getByRole('button', { name: '立即更新' })).toBeHidden();
  await expectAccessible(page);

  await page.getByRole('radio', { name: '还原点' }).click();
  await page.getByRole('button', { name: '创建还原点' }).click();
  await page.getByLabel('备注（可选）').fill('<b>搬家前</b>');
  await page.keyboard.press('Enter');
  await expect(page.getByText('<b>搬家前</b>')).toBeVisible();
  sandbox.write(MEMORY, 'Something else.');
  await page.getByRole('button', { name: '文件', exact: true }).click();
  await page.getByRole('button', { name: `恢复 default 的 ${MEMORY}` }).click();
  await expectAccessible(page);
  await page.getByRole('button', { name: '确认覆盖' }).click();
  await expect.poll(() => sandbox.read(MEMORY)).toBe('Backups run at 02:00.');
  await page.getByRole('button', { name: '完成' }).click();

  await page.getByRole('radio', { name: '卸载' }).click();
  await page.getByLabel('同时删除 Hermes 主目录').check();
  await page.getByLabel('导出时包含对话记录').uncheck();
  await expect(page.getByText('对话记录将被删除，而且不会导出。')).toBeVisible();
  await page.getByLabel('同时删除 Hermes 主目录').uncheck();
  await page.getByLabel('导出到').fill('~/搬家');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('list', { name: '卸载计划' })).toContainText(`${sandbox.root}/搬家`);
  await page.getByRole('button', { name: '卸载…' }).click();
  await expect(page.getByRole('button', { name: '卸载', exact: true })).toBeDisabled();
  await page.getByLabel('输入“uninstall”以确认').fill('uninstall');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Hermes 已卸载')).toBeVisible(SLOW);
  await expectAccessible(page);
  expect([install.gateway(), sandbox.read(MEMORY)]).toEqual([undefined, 'Backups run at 02:00.']);

  await page.getByRole('radio', { name: '更新' }).click();
  await expect(page.getByText('没有找到已安装的 Hermes')).toBeVisible();
});

test("the demo has an install of its own, and leaves the user's alone", async ({ page, sandbox, open }) => {
  const install = await installed(sandbox, GOOD_RELEASE);
  await open('/update', ['--demo', '--install-dir', install.directory]);
  await page.getByRole('button', { name: 'Choose the broken release' }).click();
  await heading(page, /0\.21\.0 .* is available/);
  await page.getByRole('button', { name: 'Update now' }).click();
  await heading(page, /could not start/);
  await page.getByRole('button', { name: 'Back to preflight' }).click();
  await page.getByRole('button', { name: 'Choose the good release' }).click();
  await heading(page, /0\.20\.4 .* is available/);
  await page.getByRole('button', { name: 'Update now' }).click();
  await heading(page, /Updated to 0\.20\.4/);
  await expect(stepsOf(page)).toHaveText(STEPS.map((name) => `${name}Done`));
  expect([install.head(), install.gateway().pid]).toEqual([install.first, install.before.pid]);
});
