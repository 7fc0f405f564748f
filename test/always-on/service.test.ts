import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, it } from 'vitest';
import { launchd } from '@/server/services/service/launchd';
import { planLaunch } from '@/server/services/service/plan-launch';
import { draftUnit, installService, uninstallService } from '@/server/services/service/service';
import { HERMES_PYTHON } from '../../scripts/hermes.mjs';
import { freePort } from '../support/free-port';
import { snapshot, testHome } from '../support/home';
import { TOKEN } from '../support/sandbox';
import { addSystemctl } from '../support/systemctl';

const UNIT = '../.config/systemd/user/memdesk.service';
const ODD_NAME = `我的 "home" 100%h $USER \\ <&'>`;
const LOOPBACK = { host: '127.0.0.1', port: 4747, allowHost: [] };

describe.runIf(process.platform === 'linux')('with systemd', () => {
  function home() {
    const box = testHome();
    addSystemctl(box);
    return { ...box, service: async (...args) => (await box.cli(['service', ...args, '--json'])).json() };
  }

  it('prints a unit that systemd accepts and reads as it was meant, and changes nothing', async () => {
    const box = home();
    fs.mkdirSync(box.at(`../${ODD_NAME}`));
    const before = snapshot(box.root);
    const args = ['service', 'install', '--print', '--home', ODD_NAME, '--allow-host', 'https://desk.example'];
    const { stdout } = await box.cli(args, { env: { MEMDESK_HOME: `data ${ODD_NAME}`, OPENAI_API_KEY: 'sk-planted' } });
    expect(snapshot(box.root)).toEqual(before);
    expect(stdout).not.toMatch(new RegExp(`${TOKEN}|sk-planted`));

    box.write(UNIT, stdout);
    const verify = (more = {}) =>
      spawnSync('systemd-analyze', ['--user', '--man=no', 'verify', box.at(UNIT)], {
        env: { ...box.env, XDG_RUNTIME_DIR: box.root, ...more },
        encoding: 'utf8',
      });
    expect(verify()).toMatchObject({ status: 0, stdout: '', stderr: '' });
    const asRead = verify({ SYSTEMD_LOG_LEVEL: 'debug' }).stdout;
    expect(asRead).toContain(`Environment: MEMDESK_HOME=${box.root}/data ${ODD_NAME}\n`);
    // systemd shows the words as a shell would take them, and turns $$ into $ only as it starts the program.
    const words = execFileSync('sh', ['-c', `printf '%s\\n' ${/Command Line: (.*cli\.cjs.*)/.exec(asRead)[1]}`], {
      encoding: 'utf8',
    });
    expect(words.replace('$$', '$')).toContain(`--allow-host\nhttps://desk.example\n--home\n${box.root}/${ODD_NAME}\n`);
  });

  it('installs, takes over from a terminal, is found, is reinstalled, and goes', async () => {
    const box = home();
    const terminal = await box.serve();
    expect(await box.service('status')).toMatchObject({ state: 'not_installed' });
    expect((await terminal.api('POST', '/service/install')).body).toMatchObject({
      state: 'waiting',
      path: box.at(UNIT),
    });
    expect((await terminal.api('GET', '/service')).body.state).toBe('waiting');
    expect(box.read('../systemctl.log')).toMatch(
      /^--user daemon-reload\n--user enable memdesk.service\n--user restart/,
    );

    await terminal.stop();
    await expect.poll(() => box.read('../journal'), { timeout: 90_000 }).toContain(`Listening on ${terminal.origin}`);
    const token = box.read('../.memdesk/token').trim();
    expect(box.read('../journal')).not.toContain(token);
    const found = await box.cli(['--no-open'], { env: { MEMDESK_TOKEN: undefined }, killAfterMs: 60_000 });
    expect(found.stdout).toBe(`${terminal.origin}/?token=${token}\n`);
    expect((await terminal.api('POST', '/service/uninstall', {}, token)).body.error.code).toBe('service_is_self');

    const port = await freePort();
    expect(await box.service('install', '--port', String(port))).toMatchObject({
      state: 'running',
      url: `http://127.0.0.1:${port}`,
    });
    expect((await box.service('uninstall', '--print')).unit).toBe(box.read(UNIT));
    fs.renameSync(box.home, `${box.home}-gone`);
    expect(await box.service('uninstall')).toMatchObject({ state: 'not_installed' });
    expect(fs.existsSync(box.at(UNIT))).toBe(false);
  });

  it('still starts after its profile was renamed, and says so in its log', async () => {
    const box = home();
    box.write('profiles/work/config.yaml', '');
    await box.service('install', '--profile', 'work', '--port', String(await freePort()));
    fs.renameSync(box.at('profiles/work'), box.at('profiles/office'));
    execFileSync(box.at('../bin/systemctl'), ['--user', 'restart'], { env: box.env });
    const sinceRestart = () => box.read('../journal').replace(/^[^]*?Listening on/, '');
    await expect.poll(sinceRestart, { timeout: 30_000 }).toContain('Listening on');
    expect(sinceRestart()).toContain("no profile 'work'");
  });

  it('does not call it a success when the server cannot start', async () => {
    const box = home();
    const squatter = createServer().listen(0, '127.0.0.1');
    await once(squatter, 'listening');
    box.onRemove(() => squatter.close());
    const { error } = await box.service('install', '--port', String(squatter.address().port));
    expect(error).toMatchObject({ code: 'service_not_started', message: expect.stringContaining('journalctl') });
    expect(await box.service('status')).toMatchObject({ state: 'stopped' });
  });

  it("leaves things as they were when systemd cannot be reached, or the unit is someone else's", async () => {
    const { ctx, write, read, at } = home();
    write('../no-bus', '');
    await expect(installService(ctx, ctx.home, LOOPBACK)).rejects.toThrow('Failed to connect to bus');
    expect(fs.existsSync(at(UNIT))).toBe(false);

    const earlier = draftUnit(ctx, ctx.home, { ...LOOPBACK, port: 4800 }).unit;
    write(UNIT, earlier);
    await expect(installService(ctx, ctx.home, LOOPBACK)).rejects.toMatchObject({ code: 'service_failed' });
    expect(read(UNIT)).toBe(earlier);

    write(UNIT, '[Service]\nExecStart=/bin/true\n');
    await expect(installService(ctx, ctx.home, LOOPBACK)).rejects.toMatchObject({ code: 'service_not_ours' });
    await expect(uninstallService(ctx)).rejects.toMatchObject({ code: 'service_not_ours' });
    expect(read(UNIT)).toContain('/bin/true');
  });
});

it('is not removed from the demo', async () => {
  const box = testHome();
  addSystemctl(box);
  await expect(uninstallService(box.ctx, { demo: true })).rejects.toMatchObject({ code: 'forbidden' });
});

it('refuses the demo, and a port that would change', () => {
  const { ctx } = testHome();
  expect(() => planLaunch(ctx, { ...ctx.home, source: 'demo' }, LOOPBACK)).toThrow('demo');
  expect(() => planLaunch(ctx, ctx.home, { ...LOOPBACK, port: 0 })).toThrow('not 0');
});

it("writes a launchd agent that Python's plist reader reads as it was meant", () => {
  const { ctx, root } = testHome();
  const launch = planLaunch(ctx, { ...ctx.home, root: `/Users/${ODD_NAME}` }, LOOPBACK);
  const read = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
  expect(JSON.parse(execFileSync(HERMES_PYTHON, ['-c', read], { input: launchd(ctx).render(launch) }))).toMatchObject({
    ProgramArguments: launch.command,
    EnvironmentVariables: { HERMES_HOME: `/Users/${ODD_NAME}` },
    KeepAlive: true,
    StandardErrorPath: `${root}/Library/Logs/memdesk.log`,
  });
});
