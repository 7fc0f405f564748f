import { describe, expect, onTestFinished, test } from 'vitest';
import { MAX_REPLY_BYTES } from '@/server/providers/memories';
import { toProblem } from '@/server/rules/errors';
import { addMemory } from '@/server/services/providers/add-memory';
import { deleteMemory, listMemories, searchProvider } from '@/server/services/providers/memories';
import { checkProvider } from '@/server/services/providers/provider-status';
import { recall } from '@/server/services/providers/recall';
import { profile, SERVED, setUp } from './setups';
import { honchoApi } from './stand-ins/honcho';
import { KEY, Reply, startStandIn } from './stand-ins/server';

const TEXT = 'The spare key is under the third pot.';
const search = (ctx) => searchProvider(ctx, { profile, query: 'pot' });
const failureOf = (promise) => promise.then(() => expect.unreachable('It did not fail'), toProblem);
const isStore = ({ body }) => /"(content|conclusions|messages|items)":/.test(JSON.stringify(body));

const FAULTS = [
  ['provider_bad_key', () => new Reply(401, { detail: `${KEY} is not valid` }), /did not accept the key/],
  ['provider_rate_limited', () => new Reply(429, {}, { 'Retry-After': '7' }), /in 7 s/],
  ['provider_reply_too_large', () => new Reply(200, ' '.repeat(MAX_REPLY_BYTES + 1)), /larger than 15 MiB/],
  ['provider_bad_reply', () => new Reply(200, `<html>${KEY}`), /not JSON/],
  ['provider_bad_reply', () => new Reply(200, { results: 'none' }), /malformed/],
  ['provider_reported_error', () => new Reply(200, { error: { message: `No quota for ${KEY}` } }), /No quota for/],
  ['provider_http_error', () => new Reply(500, { detail: [{ msg: `Crashed on ${KEY}` }] }), /HTTP 500: Crashed/],
  ['provider_unreachable', () => 'drop', /Could not reach/],
  ['provider_timeout', () => 'hang', /did not answer within 0.2 s/],
];

describe.each(Object.keys(SERVED))('%s', (name) => {
  test('names each kind of failure, asks once, and never shows the key', async () => {
    const { ctx, env, server } = await setUp(name);
    for (const [code, fault, message] of FAULTS) {
      if (code === 'provider_timeout') env.MEMDESK_PROVIDER_TIMEOUT = '0.2';
      server.failWith(fault);
      server.requests.length = 0;
      const problem = await failureOf(search(ctx));
      expect(problem).toMatchObject({ code, message: expect.stringMatching(message) });
      expect(JSON.stringify(problem)).not.toContain(KEY);
      expect(server.requests.length).toBeLessThanOrEqual(1);
    }
  });

  test('follows no redirect', async () => {
    const { ctx, server } = await setUp(name);
    const elsewhere = await startStandIn(honchoApi);
    onTestFinished(elsewhere.close);
    server.failWith(() => new Reply(307, {}, { Location: `${elsewhere.url}/moved?token=abc` }));
    expect(await failureOf(search(ctx))).toMatchObject({
      code: 'provider_redirect',
      details: { address: `${elsewhere.url}/moved` },
    });
    expect(elsewhere.requests).toEqual([]);
  });

  test('does not store twice when the answer to a store is lost', async () => {
    const { ctx, server } = await setUp(name);
    server.failWith((request, answer) => {
      if (!isStore(request)) return undefined;
      const reply = answer();
      return reply.status === 404 ? reply : 'drop';
    });
    expect(await addMemory(ctx, { profile, text: TEXT })).toMatchObject({ outcome: 'stored' });
    expect(server.shelf.rows).toHaveLength(1);
  });

  test('does not send a failed store again', async () => {
    const { ctx, server } = await setUp(name);
    server.failWith((request) => (isStore(request) ? new Reply(503, { detail: 'Busy' }) : undefined));
    expect(await failureOf(addMemory(ctx, { profile, text: TEXT }))).toMatchObject({
      code: 'provider_store_uncertain',
    });
    expect(server.requests.filter(isStore)).toHaveLength(1);
  });

  test('hides the key in a memory that quotes it', async () => {
    const { ctx, seed } = await setUp(name);
    await seed([`The pot holds ${KEY}.`]);
    expect((await search(ctx)).items[0].text).toBe('The pot holds [secret].');
  });
});

test('a server that repeats its page for ever ends the list', async () => {
  const { ctx, server } = await setUp('honcho');
  server.failWith(() => new Reply(200, { items: [{ id: 'a', content: 'Again' }], pages: 1e9 }));
  expect(await listMemories(ctx, { profile, limit: 50 })).toMatchObject({ items: [{ id: 'a' }], truncated: true });
});

test('a list that the provider cuts short says so', async () => {
  const { ctx, seed } = await setUp('mem0 self-hosted');
  await seed(Array.from({ length: 1001 }, (_, index) => `Fact ${index}`));
  expect(await listMemories(ctx, { profile, limit: 5 })).toMatchObject({ truncated: true });
});

test('a stopped server is unreachable, which a check reports and does not throw', async () => {
  const { ctx, server } = await setUp('hindsight');
  await server.close();
  expect(await checkProvider(ctx, { profile })).toMatchObject({
    reachable: false,
    problem: { code: 'provider_unreachable', details: { reason: 'ECONNREFUSED' } },
  });
});

test('a Mem0 event that fails is an error', async () => {
  const { ctx, server } = await setUp('mem0 platform');
  server.failWith(({ path }) =>
    path.includes('/event/') ? new Reply(200, { status: 'FAILED', error: 'Full' }) : undefined,
  );
  await expect(addMemory(ctx, { profile, text: TEXT })).rejects.toThrow('reported an error: Full');
});

test('ids that name a summary, a placeholder or a bulk route are refused', async () => {
  const refused = {
    openviking: [
      'viking://user/ada/memories/events/.abstract.md',
      'viking://user/ada/memories/../x.md',
      'viking://resources/a.md',
    ],
    retaindb: ['pending:1'],
    'supermemory v4': ['document:', 'document:bulk', 'document:..'],
  };
  for (const [name, ids] of Object.entries(refused)) {
    const { ctx, server } = await setUp(name);
    for (const id of ids)
      expect(await failureOf(deleteMemory(ctx, { profile, id }))).toMatchObject({ code: 'provider_bad_id' });
    expect(server.requests).toEqual([]);
  }
});

test('a key that no header can carry is refused without being quoted', async () => {
  const { ctx, write, server } = await setUp('retaindb');
  write('.env', `RETAINDB_API_KEY=密钥${KEY}\nRETAINDB_BASE_URL=${server.url}\n`);
  const problem = await failureOf(search(ctx));
  expect(problem.code).toBe('provider_bad_setting');
  expect(problem.message).not.toContain(KEY);
});

test('a text longer than the provider takes is not sent', async () => {
  const { ctx, server } = await setUp('retaindb');
  expect(await failureOf(addMemory(ctx, { profile, text: '字'.repeat(10_001) }))).toMatchObject({
    code: 'provider_text_too_long',
  });
  expect(server.requests).toEqual([]);
});

test('a provider that hangs holds up no other route', async () => {
  const { serve, server } = await setUp('honcho');
  const { api } = await serve();
  server.failWith(() => 'hang');
  const hanging = api('GET', '/profiles/default/providers/honcho/memories');
  await expect.poll(() => server.requests.length).toBe(1);
  expect((await api('GET', '/profiles/default/memory/memory')).status).toBe(200);
  expect((await api('GET', '/profiles/default/providers')).status).toBe(200);
  await server.close();
  expect(await hanging).toMatchObject({ status: 502, body: { error: { code: 'provider_unreachable' } } });
});

describe('brv', () => {
  test.each([
    ['garbage', 'provider_bad_reply'],
    ['refuse', 'provider_reported_error'],
    ['crash', 'provider_command_failed'],
    ['hang', 'provider_timeout'],
  ])('in mode %s fails with %s', async (mode, code) => {
    const { ctx, env } = await setUp('byterover', { 'byterover/mode': mode, '.env': `BRV_API_KEY=${KEY}\n` });
    if (mode === 'hang') env.MEMDESK_PROVIDER_TIMEOUT = '0.5';
    const problem = await failureOf(search(ctx));
    expect(problem.code).toBe(code);
    expect(JSON.stringify(problem)).not.toContain(KEY);
  });

  test('exits with 0 after an error, which is taken neither for health, a store nor a memory', async () => {
    const { ctx } = await setUp('byterover', { 'byterover/mode': 'refuse' });
    expect(await checkProvider(ctx, { profile })).toMatchObject({ reachable: false });
    await expect(addMemory(ctx, { profile, text: TEXT })).rejects.toThrow('No provider connected');
    await expect(recall(ctx, { profile, query: TEXT })).rejects.toThrow('No provider connected');
  });

  test('is not asked about a message too short for Hermes to recall on', async () => {
    const { ctx, seed } = await setUp('byterover');
    await seed([TEXT]);
    expect((await recall(ctx, { profile, query: 'third pot' })).text).toBe('');
    expect((await recall(ctx, { profile, query: 'third pots' })).text).toContain(`## ByteRover Context\n${TEXT}`);
  });
});
