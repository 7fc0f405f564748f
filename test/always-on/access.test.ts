import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { admitBrowser, listBrowsers, revokeBrowsers, verifyBrowser } from '@/server/services/access/browsers';
import { createCode, redeemCode } from '@/server/services/access/sign-in-codes';
import { testHome } from '../support/home';
import { createSandbox, snapshot, TOKEN } from '../support/sandbox';

const PHONE =
  'Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1';
const FORM = { 'Content-Type': 'application/x-www-form-urlencoded' };
const sandbox = createSandbox();
let server;
beforeAll(async () => {
  const env = { MEMDESK_ALLOWED_HOSTS: ' Old.example , not a name' };
  server = await sandbox.serve(['--allow-host', 'https://desk.example:8443', '--allow-host', 'plain.example'], { env });
});
afterAll(() => sandbox.remove());

/** Always to our server on loopback, under whichever name the headers give. */
function send(target, headers = {}, body = undefined, origin = server.origin) {
  return new Promise((resolve, reject) => {
    const options = { method: body === undefined ? 'GET' : 'POST', headers, agent: false };
    const request = http.request(origin + target, options, (response) => {
      const [setCookie] = response.headers['set-cookie'] ?? [];
      const { statusCode: status, headers } = response;
      resolve({ status, headers, setCookie, Cookie: setCookie?.split(';')[0], response });
    });
    request.on('error', reject).end(body);
  });
}
const statusOf = async (...args) => (await send(...args)).status;
const owner = { Authorization: `Bearer ${TOKEN}` };
const newCode = async () => `/${new URL((await server.api('POST', '/browsers/pair', {})).body.url).search}`;

describe('an allowed host', () => {
  it.each(['desk.example:8443', 'plain.example', 'old.example'])('%s still needs the token', async (Host) => {
    expect([await statusOf('/api/v1/profiles', { Host }), await statusOf('/', { Host })]).toEqual([401, 401]);
    expect(await statusOf('/api/v1/profiles', { Host, ...owner })).toBe(200);
    expect(await statusOf('/api/v1/profiles', { Host: `sub.${Host}`, ...owner })).toBe(403);
  });

  it('is known by its origin when the proxy rewrites the Host, and another port of it is not', async () => {
    for (const named of [{}, { Host: 'desk.example' }]) {
      const from = (Origin) => statusOf('/api/v1/profiles', { ...owner, ...named, Origin });
      expect([await from('https://desk.example:8443'), await from('https://desk.example:9999')]).toEqual([200, 403]);
    }
  });

  it.each([
    [{}, false],
    [{ Host: 'plain.example' }, false],
    [{ Host: 'plain.example', 'X-Forwarded-Proto': 'https' }, true],
    [{ Host: 'plain.example', Forwarded: 'for=192.0.2.1;proto=https' }, true],
    [{ Host: 'desk.example:8443' }, true],
  ])('with %j gets a Secure cookie: %s', async (headers, isSecure) => {
    expect((await send(`/?token=${TOKEN}`, headers)).setCookie.includes('; Secure')).toBe(isSecure);
  });
});

describe('a browser', () => {
  it('gets a cookie of its own, once, and loses it and its event stream when another process revokes it', async () => {
    const { Cookie, headers } = await send('/pending?id=1', { ...FORM, 'User-Agent': PHONE }, `token=${TOKEN}`);
    expect([headers.location, Cookie.includes(TOKEN)]).toEqual(['/pending?id=1', false]);
    expect(await send(`/?token=${TOKEN}`, { Cookie })).toMatchObject({ status: 303, setCookie: undefined });
    const secret = Cookie.split('=')[1];
    expect(JSON.stringify(snapshot(path.join(sandbox.dataDirectory, 'browsers')))).not.toContain(secret);
    expect(await statusOf('/api/v1/profiles', { Authorization: `Bearer ${secret}` })).toBe(401);

    const { browsers } = JSON.parse(await text((await send('/api/v1/browsers', { Cookie })).response));
    const [phone] = browsers.filter(({ current }) => current);
    expect(phone.name).toBe('Safari · iOS');
    const other = await send(`/?token=${TOKEN}`);
    const stream = await send('/api/trpc/home.changes', { Cookie, Accept: 'text/event-stream' });
    const ended = text(stream.response).catch((error) => error.code);
    expect((await sandbox.cli(['browsers', 'revoke', phone.id])).stdout).toBe('Signed out 1 browser.\n');
    expect([await statusOf('/', { Cookie }), await statusOf('/', { Cookie: other.Cookie })]).toEqual([401, 200]);
    expect(await ended).toBe('ECONNRESET');
    expect((await server.api('DELETE', `/browsers/${phone.id}`)).body.error.code).toBe('browser_not_found');
  });

  it("with an earlier release's cookie stays in, and is given one that can be revoked", async () => {
    const old = { Cookie: `memdesk_token_${new URL(server.origin).port}=${TOKEN}` };
    expect(await send('/api/v1/profiles', old)).toMatchObject({ status: 200, setCookie: undefined });
    const { status, Cookie } = await send('/memory', { ...old, Accept: 'text/html' });
    expect([status, await statusOf('/', { Cookie })]).toEqual([200, 200]);
    await server.api('DELETE', '/browsers/all');
    expect(await statusOf('/', { Cookie })).toBe(401);
  });

  it('is signed out by a new token, and after a year', async () => {
    const { ctx } = testHome();
    const secret = await admitBrowser(ctx, 'first', { userAgent: '', host: 'localhost' });
    expect(verifyBrowser(ctx, 'first', secret)).toBe(listBrowsers(ctx).browsers[0].id);
    expect(verifyBrowser(ctx, 'second', secret)).toBeUndefined();
    expect(
      verifyBrowser({ ...ctx, now: () => new Date(Date.now() + 366 * 86_400_000) }, 'first', secret),
    ).toBeUndefined();
  });
});

describe('a sign-in code', () => {
  it('survives a preview of its link, and lets in one of several who press at once', async () => {
    const link = await newCode();
    expect(await send(link)).toMatchObject({ status: 200, setCookie: undefined });
    const presses = await Promise.all([1, 2, 3].map(() => send(link, FORM, '')));
    expect(presses.map(({ status }) => status).sort()).toEqual([303, 401, 401]);
    expect(await statusOf('/', { Cookie: presses.find(({ Cookie }) => Cookie).Cookie })).toBe(200);
  });

  it('is made in a terminal too, for an address of the running server', async () => {
    const { stdout, stderr } = await sandbox.cli(['browsers', 'pair']);
    expect([stdout, stderr]).toEqual([
      expect.stringMatching(/^https:\/\/desk.example:8443\/\?signin=/),
      expect.stringContaining('█'),
    ]);
    expect(await statusOf(`/${new URL(stdout).search}`, FORM, '')).toBe(303);
    expect((await server.api('POST', '/browsers/pair', { address: 'https://elsewhere.example' })).status).toBe(400);
  });

  it('lapses after five minutes, or when a browser is revoked', () => {
    const { ctx } = testHome();
    const code = () => new URL(createCode(ctx, ['https://desk.example'], {}).url).searchParams.get('signin');
    const after = (minutes) => ({ ...ctx, now: () => new Date(Date.now() + minutes * 60_000) });
    expect([redeemCode(after(4), code()), redeemCode(after(5), code())]).toEqual([true, false]);
    const unused = code();
    revokeBrowsers(ctx, { id: 'all' });
    expect(redeemCode(ctx, unused)).toBe(false);
    expect(() => createCode(ctx, [], {})).toThrow('--allow-host');
  });
});

it('turns away a flood of wrong tokens from outside, and still serves a signed-in phone and this machine', async () => {
  const Host = 'plain.example';
  const { Cookie } = await send(`/?token=${TOKEN}`, { Host });
  const flood = Array.from({ length: 40 }, (_, count) =>
    send('/api/v1/profiles', { Host, Authorization: `Bearer wrong-${count}` }),
  );
  expect([await statusOf('/api/v1/profiles', { Host, Cookie }), await statusOf('/api/v1/profiles', owner)]).toEqual([
    200, 200,
  ]);
  const answers = await Promise.all(flood);
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([401, 429]));
  expect(answers.find(({ status }) => status === 429).headers['retry-after']).toBe('5');
});

describe('a second memdesk', () => {
  it('opens the running one, on whichever port', async () => {
    sandbox.write('../browser', `#!/bin/sh\nprintf %s "$1" > ${sandbox.at('opened')}`);
    fs.chmodSync(sandbox.at('../browser'), 0o755);
    const second = await sandbox.cli(['--json'], { env: { BROWSER: sandbox.at('../browser') }, killAfterMs: 60_000 });
    expect([second.code, second.json()]).toMatchObject([0, { url: server.link, alreadyRunning: true }]);
    await expect.poll(() => sandbox.read('opened')).toBe(server.link);
  });

  it('does not take it for one with another home, token or options', async () => {
    fs.mkdirSync(sandbox.at('../other'));
    const args = ['--port', new URL(server.origin).port, '--no-open', '--json'];
    for (const [more, env] of [
      [['--home', 'other']],
      [['--allow-host', 'new.example']],
      [[], { MEMDESK_TOKEN: 'another' }],
    ])
      expect((await sandbox.cli([...args, ...more], { env })).json().error.code).toBe('port_in_use');
  });
});

it.runIf(process.platform === 'linux')('listens on --host alone, and starts again after a crash', async () => {
  const { serve } = testHome();
  const first = await serve(['--host', '127.0.0.2']);
  const { hostname, port } = new URL(first.origin);
  expect([hostname, (await first.api('GET', '/profiles')).status]).toEqual(['127.0.0.2', 200]);
  await first.stop('SIGKILL');
  expect((await (await serve(['--host', '127.0.0.2', '--port', port])).api('GET', '/profiles')).status).toBe(200);
});
