import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createSandbox, MEMORY, store, TOKEN, USER } from './support/sandbox';

const sandbox = createSandbox({ [MEMORY]: store('茶🍵', 'b'), 'profiles/work/.env': '' });
let server;
beforeAll(async () => (server = await sandbox.serve()));
afterAll(() => sandbox.remove());

const OPERATIONS = '/profiles/work/memory/operations';

it('reads as the CLI does', async () => {
  const { body } = await server.api('GET', '/profiles/default/memory/memory');
  expect(body).toMatchObject({ entries: [{ text: '茶🍵', chars: 2 }, { text: 'b' }], used: 6, limit: 2200 });
  expect(body).toEqual((await sandbox.cli(['memory', 'list', '--json'])).json());
  expect((await server.api('GET', '/profiles')).body).toEqual(
    (await sandbox.cli(['profile', 'list', '--json'])).json(),
  );
});

it('writes to the profile in the path, whatever the body says', async () => {
  const { body } = await server.api('POST', OPERATIONS, {
    profile: 'default',
    target: 'user',
    action: 'add',
    content: 'me',
  });
  expect(body).toMatchObject({ success: true, usage: '0% — 2/1,375 chars' });
  expect(sandbox.read(`profiles/work/${USER}`)).toBe('me');
});

it.each([
  [{}],
  [{ target: null, action: 'add', content: 'x' }],
  [{ target: 'memory', action: 'add', content: { a: 1 } }],
])('answers the bad payload %j with a result and status 200', async (payload) => {
  expect(await server.api('POST', OPERATIONS, payload)).toMatchObject({
    status: 200,
    body: { success: false, code: 'invalid_args' },
  });
});

it('answers TRACE with the methods that the path takes', async () => {
  const options = { method: 'TRACE', headers: { Authorization: `Bearer ${TOKEN}` } };
  const [response] = await once(request(`${server.origin}/api/v1/profiles?a=b`, options).end(), 'response');
  expect([response.resume().statusCode, response.headers.allow.split(', ').sort()]).toEqual([405, ['GET', 'POST']]);
});

it.each([
  ['GET', '/profiles/nobody/memory/memory', undefined, 404, 'profile_not_found'],
  ['GET', '/profiles/..%2F..%2Fetc/memory/memory', undefined, 404, 'profile_not_found'],
  ['GET', '/profiles/default/memory/notes', undefined, 400, 'invalid_input'],
  ['GET', '/profiles/default/history?limit=many', undefined, 400, 'invalid_input'],
  ['GET', '/no-such-route', undefined, 404, 'not_found'],
  ['DELETE', '/profiles', undefined, 405, 'method_not_allowed'],
  ['POST', OPERATIONS, [], 400, 'invalid_input'],
  ['POST', '/erase', { text: 'long enough', dryRun: 'false' }, 400, 'invalid_input'],
  [
    'PATCH',
    '/profiles/default/memory/memory',
    { operations: [{ action: 'remove', old_text: 'zzz' }] },
    409,
    'no_match',
  ],
])('%s %s fails as JSON', async (method, route, body, status, code) => {
  expect(await server.api(method, route, body)).toMatchObject({
    status,
    body: { error: { code, message: expect.any(String) } },
  });
});

it('stops reading a body of no declared length at the limit', async () => {
  const body = ReadableStream.from(Array.from({ length: 9 }, () => new Uint8Array(1024 * 1024).fill(32)));
  const headers = { Authorization: `Bearer ${TOKEN}` };
  const response = await fetch(`${server.origin}/api/v1${OPERATIONS}`, {
    method: 'POST',
    headers,
    body,
    duplex: 'half',
  });
  expect(response.status).toBe(413);
});

it('records a state that only the watcher saw', async () => {
  const latest = async () => (await server.api('GET', '/overview')).body.changes[0]?.changes;
  await server.api('GET', '/profiles/default/history');
  sandbox.write(USER, 'here for a moment');
  await expect.poll(latest).toEqual([{ after: 'here for a moment' }]);
});

it('describes itself', async () => {
  const { body } = await server.api('GET', '/openapi.json');
  expect(body.paths['/profiles/{profile}/memory/operations'].post.requestBody).toBeDefined();
});
