import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { MEMORY, snapshot, store, testHome, USER } from './support/home';

describe('the command line', () => {
  it('edits, shows history, undoes and restores', async () => {
    const { cli, read } = testHome();
    await cli(['memory', 'add', '端口是 80']);
    await cli(['memory', 'add', '-'], { input: '$(rm -rf x) `y`\r\nsecond line\r\n' });
    await cli(['memory', 'patch', '80', '81']);
    await cli(['memory', 'replace', 'second', 'Whole new text']);
    expect(read(MEMORY)).toBe(store('端口是 81', 'Whole new text'));
    await cli(['memory', 'undo']);
    await cli(['memory', 'remove', '端口']);
    expect(read(MEMORY)).toBe('$(rm -rf x) `y`\nsecond line');

    const { revisions } = (await cli(['memory', 'history', '--target', 'memory', '--json'])).json();
    await cli(['memory', 'restore', String(revisions.at(-2).id)]);
    expect(read(MEMORY)).toBe('端口是 80');
  });

  it('takes its global options before or after the subcommand', async () => {
    const { cli, at } = testHome({ '../other/profiles/work/.env': '', [`../other/profiles/work/${USER}`]: 'me' });
    const options = ['--home', at('../other'), '-p', 'work', '--json'];
    const before = (await cli([...options, 'memory', 'list', '--target', 'user'])).json();
    expect(before).toMatchObject({ entries: [{ text: 'me', chars: 2 }], used: 2, limit: 1375 });
    expect((await cli(['memory', 'list', '--target', 'user', ...options])).json()).toEqual(before);
  });

  it.each([
    [['memory', 'remove', 'nothing'], 1, 'no_match'],
    [['memory', 'list', '-p', 'nobody'], 1, 'profile_not_found'],
    [['memory', 'list', '--home', 'missing'], 1, 'home_not_found'],
    [['serve', '--home', 'missing'], 1, 'home_not_found'],
    [['memory', 'import', 'missing.json'], 1, 'not_found'],
    [['memory', 'list', '--target', 'notes'], 2, 'invalid_input'],
    [['memory', 'add'], 2, 'invalid_input'],
    [['memory', 'undo', 'last'], 2, 'invalid_input'],
    [['memory'], 2, 'invalid_input'],
    [['memroy'], 2, 'invalid_input'],
  ])('%j exits %i with %s', async (args, exitCode, code) => {
    const result = await testHome().cli([...args, '--json']);
    expect([result.code, result.json().error]).toMatchObject([exitCode, { code, message: expect.any(String) }]);
  });

  it('answers a tool payload with a tool result, and exits 1 on a refusal', async () => {
    const { cli } = testHome();
    const apply = (input) => cli(['memory', 'apply', '--json'], { input });
    expect((await apply('\ufeff{"target":"user","action":"add","content":"茶"}')).json()).toMatchObject({
      success: true,
      target: 'user',
    });
    for (const input of ['{"action":"add","content":"x"}', '{oops', 'null']) {
      const refused = await apply(input);
      expect([refused.code, refused.json()]).toMatchObject([1, { success: false, code: 'invalid_args' }]);
    }
  });

  it('exports to a new file only, and imports it elsewhere', async () => {
    const { cli, read, at } = testHome({ [MEMORY]: 'a', [USER]: 'b' });
    await cli(['profile', 'create', 'lab']);
    expect((await cli(['memory', 'export', at(MEMORY)])).code).toBe(1);
    await cli(['memory', 'export', 'backup.json']);
    await cli(['memory', 'import', 'backup.json', '-p', 'lab']);
    await cli(['memory', 'move', 'b', '-p', 'lab', '--target', 'user', '--to-target', 'memory']);
    expect([read(MEMORY), read(`profiles/lab/${MEMORY}`)]).toEqual(['a', store('a', 'b')]);
  });

  it('keeps the home and the profile in a command that an error suggests', async () => {
    const { cli, home } = testHome({
      'profiles/work/.env': '',
      [`profiles/work/${USER}`]: Buffer.from('\ufeff茶', 'utf16le'),
    });
    const { stderr } = await cli(['memory', 'list', '--target', 'user', '-p', 'work', '--home', home]);
    expect(stderr).toContain(`"memdesk --home ${home} -p work memory repair --target user"`);
  });

  it('repairs only when told to', async () => {
    const { cli, read } = testHome({ [MEMORY]: Buffer.from('\ufeff茶', 'utf16le') });
    expect((await cli(['memory', 'repair'])).stdout).toContain('+ 茶');
    expect(read(MEMORY)).not.toBe('茶');
    await cli(['memory', 'repair', '--yes']);
    expect(read(MEMORY)).toBe('茶');
  });

  it('reads a § line with spaces as Hermes does, says so, and repairs it', async () => {
    const { cli, read } = testHome({ [MEMORY]: 'a \n§ \nb\n\u3000§\nc' });
    const listed = await cli(['memory', 'list', '--json']);
    expect([listed.json().entries.length, listed.stderr]).toEqual([1, expect.stringContaining('has spaces in it')]);
    await cli(['memory', 'repair', '--yes']);
    expect(read(MEMORY)).toBe(store('a', 'b', 'c'));
  });

  it('does not let an entry drive the terminal', async () => {
    const { stdout } = await testHome({ [MEMORY]: 'a\x1b[2Jb' }).cli(['memory', 'list']);
    expect(stdout).toContain('a␛[2Jb');
  });

  it('neither falls back to the demo nor creates a home', async () => {
    const { cli, home, root } = testHome();
    fs.rmdirSync(home);
    expect((await cli(['memory', 'add', 'x'])).stderr).toContain('There is no Hermes home');
    expect(snapshot(root)).toEqual({});
  });

  it('tells an old Node so in plain words', async () => {
    const pretend = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"18.20.0"})';
    const { code, stderr } = await testHome().cli(['--version'], { nodeArgs: ['--import', pretend] });
    expect([code, stderr]).toEqual([1, expect.stringContaining('needs Node.js 20.19 or later')]);
  });
});

describe('serve', () => {
  it('keeps its token across a restart, in an owner-only file', async () => {
    const { serve, dataDirectory } = testHome();
    const tokenOf = async () => {
      const server = await serve([], { env: { MEMDESK_TOKEN: undefined } });
      await server.stop();
      return new URL(server.link).searchParams.get('token');
    };
    const token = await tokenOf();
    expect(token).toMatch(/^[\w-]{43}$/);
    expect(await tokenOf()).toBe(token);
    expect(fs.statSync(path.join(dataDirectory, 'token')).mode & 0o777).toBe(0o600);
  });

  it('says what to do about a busy port', async () => {
    const { port } = new URL((await testHome().serve()).origin);
    const { code, stderr } = await testHome().cli(['--port', port, '--no-open']);
    expect([code, stderr]).toEqual([1, expect.stringContaining('--port')]);
  });

  it('opens the browser at the link', async () => {
    const { serve, at, write, read } = testHome();
    write('../browser', `#!/bin/sh\nprintf %s "$1" > ${at('opened')}`);
    fs.chmodSync(at('../browser'), 0o755);
    const { link } = await serve(['--open'], { env: { BROWSER: at('../browser') } });
    await expect.poll(() => read('opened')).toBe(link);
  });

  it('shows the demo without touching a real home', async () => {
    const { serve, home } = testHome({ [MEMORY]: 'real' });
    const before = snapshot(home);
    const { api } = await serve(['--demo']);
    expect((await api('GET', '/home')).body.demo).toBe(true);
    expect(
      (await api('POST', '/profiles/default/memory/operations', { target: 'memory', action: 'add', content: 'x' })).body
        .success,
    ).toBe(true);
    expect(snapshot(home)).toEqual(before);
  });
});
