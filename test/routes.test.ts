import fs from 'node:fs';
import http from 'node:http';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { handleApi } from '@/server/api/handler';
import { listRoutes } from '@/server/api/routes';
import { Workspace } from '@/server/services/home/workspace';
import { createSandbox, MEMORY, snapshot, TOKEN } from './support/sandbox';

const sandbox = createSandbox({ [MEMORY]: 'A private note.', 'profiles/work/.env': '' });
let server;
beforeAll(async () => (server = await sandbox.serve()));
afterAll(() => sandbox.remove());

const routes = listRoutes();
const guarded = routes.filter(({ access }) => access !== 'public');
const fillIn = (path) =>
  path
    .replace('{profile}', 'default')
    .replace('{target}', 'memory')
    .replace(/\{\w+\}/g, '1');

/** Every way to reach a procedure, as [method, path]. */
function addressesOf({ name, type, rest }) {
  const trpc = [type === 'mutation' ? 'POST' : 'GET', `/api/trpc/${name}`];
  return rest ? [trpc, [rest.method, `/api/v1${fillIn(rest.path)}`]] : [trpc];
}

const pages = fs
  .readdirSync('app', { recursive: true })
  .filter((file) => /(^|\/)(page|route)\.tsx?$/.test(file))
  .map((file) => `/${file.replace(/\/?\w+\.tsx?$/, '').replace(/\[.*?\]/g, 'x')}`);

const everything = [
  ...guarded.flatMap(addressesOf),
  ...[...pages, '/api/v1/openapi.json', '/icon.svg', '/_next/static/x.js', '/no-such-page'].map((path) => [
    'GET',
    path,
  ]),
];

/** With node:http, because fetch will not send a Host of our choosing. */
function send(method, path, headers = {}) {
  return new Promise((resolve, reject) => {
    const options = { host: '127.0.0.1', port: new URL(server.origin).port, method, path, headers, agent: false };
    const request = http.request(options, (response) => {
      resolve({ status: response.statusCode, headers: response.headers });
      response.destroy();
    });
    request.on('error', reject).end();
  });
}

async function statusesOf(addresses, headers) {
  const statuses = {};
  for (const [method, path] of addresses) statuses[`${method} ${path}`] = (await send(method, path, headers)).status;
  return statuses;
}

const allOf = (addresses, status) => Object.fromEntries(addresses.map((address) => [address.join(' '), status]));
const owner = { Authorization: `Bearer ${TOKEN}` };

describe('every route', () => {
  it('declares who may call it, and only the health check is public', () => {
    expect(routes.filter(({ access }) => !access).map(({ name }) => name)).toEqual([]);
    expect(routes.filter(({ access }) => access === 'public').map(({ name }) => name)).toEqual(['health']);
  });

  it('is served over REST too, unless it is a stream', () => {
    expect(routes.filter(({ rest, type }) => !rest && type !== 'subscription').map(({ name }) => name)).toEqual([]);
  });

  it.each([
    ['no token', {}],
    ['a wrong token', { Authorization: 'Bearer wrong' }],
  ])('answers 401 to %s', async (_name, headers) => {
    const before = snapshot(sandbox.home);
    expect(await statusesOf(everything, headers)).toEqual(allOf(everything, 401));
    expect(snapshot(sandbox.home)).toEqual(before);
  });

  it.each([
    ['Host', { Host: 'rebound.example' }],
    ['Origin', { Origin: 'https://elsewhere.example' }],
  ])('refuses a foreign %s, even with the token', async (_name, headers) => {
    const addresses = [...everything, ['GET', '/api/v1/health']];
    expect(await statusesOf(addresses, { ...owner, ...headers })).toEqual(allOf(addresses, 403));
  });

  it('refuses an anonymous caller by itself, with no gate before it', async () => {
    const workspace = await Workspace.open({}, sandbox.env);
    for (const { name, type, rest } of guarded) {
      const [method, path] = addressesOf({ name, type, rest }).at(-1);
      const response = await handleApi(new Request(`http://127.0.0.1${path}`, { method }), workspace);
      expect(await response.text(), name).toContain('"unauthorized"');
    }
    await workspace.close();
  });
});

describe('an agent token', () => {
  const agentRoutes = routes.filter(({ access }) => access === 'agent');
  const createToken = async (name) => (await server.api('POST', '/profiles/work/agents/tokens', { name })).body.token;
  let token;
  beforeAll(async () => (token = await createToken('scout')));

  /** The answers over tRPC and REST. The body names the token's own profile wherever the path can name another. */
  function call({ name, type, rest }, profile) {
    const request = async (path, method, body) => {
      const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
      const init = { method, headers, body: method === 'GET' ? undefined : JSON.stringify(body) };
      const response = await fetch(server.origin + path, init);
      return { status: response.status, text: await response.text() };
    };
    const input = { profile, id: '1' };
    const query = `?input=${encodeURIComponent(JSON.stringify(input))}`;
    return Promise.all([
      request(`/api/trpc/${name}${query}`, type === 'mutation' ? 'POST' : 'GET', input),
      rest && request(`/api/v1${fillIn(rest.path.replace('{profile}', profile))}`, rest.method, { profile: 'work' }),
    ]);
  }

  async function expectRefused(route, profile, code) {
    const [trpc, rest] = await call(route, profile);
    expect(trpc.text, route.name).toContain(`"${code}"`);
    if (route.type !== 'subscription') expect(trpc.status, route.name).toBe(403);
    if (rest) expect([rest.status, JSON.parse(rest.text).error.code], route.name).toEqual([403, code]);
  }

  it('opens the tools and sessions of its profile, and no other kind of route is for agents', async () => {
    for (const route of agentRoutes) {
      expect(route.rest.path).toMatch(
        /^\/profiles\/\{profile\}\/(tools(\/\w+)?|sessions(\/\{id\}(\/(messages|new|end))?)?)$/,
      );
      expect(route.rest.method).not.toBe('DELETE');
      const [trpc, rest] = await call(route, 'work');
      expect([200, 400, 404], route.name).toContain(rest.status);
      expect(trpc.text, route.name).not.toMatch(/unauthorized|owner_only|profile_not_granted/);
    }
  });

  it('is refused on every owner route, in its own profile too', async () => {
    const before = snapshot(sandbox.home);
    for (const route of routes.filter(({ access }) => access === 'owner'))
      await expectRefused(route, 'work', 'owner_only');
    expect(snapshot(sandbox.home)).toEqual(before);
  });

  it.each(['default', 'nowhere'])('is refused on every agent route of the profile %s', async (profile) => {
    for (const route of agentRoutes) await expectRefused(route, profile, 'profile_not_granted');
  });

  it("cannot search another profile by naming it in the tool's arguments", async () => {
    const search = (body) => server.api('POST', '/profiles/work/tools/session_search', body, token);
    for (const body of [{ profile: 'default' }, { search_profile: 'default' }, { session_id: 'default/1' }]) {
      expect((await search(body)).body).toMatchObject({ success: false, code: 'profile_not_granted' });
    }
    expect((await search({ profile: 'work' })).body).toMatchObject({ success: true });
  });

  it('opens no page, and is no good as a link or a cookie', async () => {
    const addresses = pages.filter((path) => !path.startsWith('/api/')).map((path) => ['GET', path]);
    expect(await statusesOf(addresses, { Authorization: `Bearer ${token}` })).toEqual(allOf(addresses, 401));
    expect((await send('GET', `/connect?token=${token}`)).status).toBe(401);
    const Cookie = `memdesk_token_${new URL(server.origin).port}=${token}`;
    expect((await send('GET', '/api/v1/profiles/work/tools', { Cookie })).status).toBe(401);
  });

  it('stops working as soon as another process revokes it', async () => {
    const doomed = await createToken('doomed');
    const status = async () => (await server.api('GET', '/profiles/work/tools', undefined, doomed)).status;
    expect(await status()).toBe(200);
    expect((await sandbox.cli(['agents', 'token', 'revoke', 'doomed', '-p', 'work'])).code).toBe(0);
    expect(await status()).toBe(401);
  });
});

describe('the gate', () => {
  const profiles = async (headers) => (await send('GET', '/api/v1/profiles', { ...owner, ...headers })).status;

  it('lets the health check through with no token', async () => {
    expect((await send('GET', '/api/v1/health')).status).toBe(200);
    expect((await send('GET', '/api/v1/health/../profiles')).status).toBe(401);
  });

  it('allows loopback names, and no name that merely looks like one', async () => {
    const { port } = new URL(server.origin);
    expect(await profiles({ Host: `localhost:${port}` })).toBe(200);
    expect(await profiles({ Host: `[::1]:${port}` })).toBe(200);
    expect(await profiles({ Host: `localhost.example:${port}` })).toBe(403);
    expect(await profiles({ Host: `127.0.0.1:${port}@elsewhere.example` })).toBe(403);
  });

  it('allows its own origin, and not another port of this machine', async () => {
    expect(await profiles({ Origin: server.origin })).toBe(200);
    expect(await profiles({ Origin: 'http://127.0.0.1:1' })).toBe(403);
    expect(await profiles({ Origin: 'null' })).toBe(403);
    expect(await profiles({ 'Sec-Fetch-Site': 'same-origin', 'Sec-Fetch-Dest': 'empty' })).toBe(200);
    expect(await profiles({ 'Sec-Fetch-Site': 'same-site', 'Sec-Fetch-Dest': 'image' })).toBe(403);
  });

  it('trades the link for an HttpOnly cookie, and takes the token out of the address', async () => {
    const { status, headers } = await send('GET', `/memory?target=user&token=${TOKEN}`);
    expect([status, headers.location]).toEqual([303, '/memory?target=user']);
    const [cookie] = headers['set-cookie'];
    expect(cookie).toContain('HttpOnly');
    expect((await send('GET', '/memory', { Cookie: cookie.split(';')[0] })).status).toBe(200);
    expect((await send('GET', '/memory?token=wrong')).status).toBe(401);
    expect((await send('GET', `//elsewhere.example/?token=${TOKEN}`)).headers.location).toBe('/elsewhere.example/');
  });

  it('refuses an oversized request before its body is sent', async () => {
    const headers = { ...owner, 'Content-Length': String(50_000_000) };
    expect((await send('POST', '/api/v1/profiles/default/memory/operations', headers)).status).toBe(413);
  });
});
