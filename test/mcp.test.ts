import fs from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { listOpenChats } from '@/server/services/sessions/open-chats';
import { readTranscript } from '@/server/services/sessions/read-transcript';
import { MEMORY, snapshot, testHome } from './support/home';
import { connectMcp } from './support/mcp';
import { CLI } from './support/sandbox';

const add = (content) => ({ target: 'memory', action: 'add', content });

test('the tools follow the settings while a client runs', async () => {
  const home = testHome({ 'config.yaml': 'memory:\n  user_profile_enabled: false\n' });
  const { client, call, toolNames } = await connectMcp(home);
  expect(await toolNames()).toEqual(['memory', 'session_search', 'recall', 'session_start', 'session_append']);
  const [memory] = (await client.listTools()).tools;
  expect(memory.inputSchema.properties.target).toMatchObject({ enum: ['memory'] });
  expect(memory.description).toMatch(/One target a call.*80%.*ONE batch/s);

  const announced = new Promise((resolve) => client.setNotificationHandler(ToolListChangedNotificationSchema, resolve));
  home.write('config.yaml', 'agent:\n  disabled_toolsets: [memory]\n');
  await announced;
  expect(await toolNames()).not.toContain('memory');
  expect(await call('memory', add('Too late.'))).toMatchObject({ success: false, code: 'disabled' });
});

test('a client of revision 2026-07-28 writes under its own name, and hears of changes once it listens', async () => {
  const home = testHome({ [MEMORY]: 'Old note.' });
  const client = new Client({ name: 'scout', version: '1' }, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], env: home.env }));
  home.onRemove(() => client.close());
  expect(client.getInstructions()).toContain('session_start');
  expect((await client.readResource({ uri: 'memdesk://snapshot' })).contents[0]['text']).toContain('Old note.');
  expect(await client.callTool({ name: 'memory', arguments: add('New note.') })).toMatchObject({ isError: false });
  expect(home.read(MEMORY)).toContain('New note.');
  expect((await home.cli(['agents', 'status'])).stdout).toMatch(/^'scout' holds the lease/);

  const announced = new Promise((resolve) =>
    client.setNotificationHandler('notifications/tools/list_changed', resolve),
  );
  await client.listen({ toolsListChanged: true });
  home.write('config.yaml', 'agent:\n  disabled_toolsets: [memory]\n');
  await announced;
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain('memory');
});

test("Hermes's set-up offers search alone, and changes nothing in the home", async () => {
  const home = testHome({ [MEMORY]: 'A note.', 'profiles/work/.env': '' });
  const before = snapshot(home.home);
  const launch = parseYaml((await home.cli(['agents', 'setup', 'hermes', '-p', 'work'])).stdout).mcp_servers.memdesk;
  const { client, call } = await connectMcp(home, { launch: { ...launch, env: { ...launch.env, HOME: home.root } } });
  expect((await client.listTools()).tools).toMatchObject([
    { name: 'session_search', annotations: { readOnlyHint: true } },
  ]);
  expect(client.getServerCapabilities().resources).toBeUndefined();
  await expect(call('memory', add('Sneaked in.'))).rejects.toThrow("no tool 'memory'. Use one of: session_search.");
  expect(await call('session_search')).toMatchObject({ success: true, mode: 'browse', count: 0 });
  expect((await call('session_search', { profile: 'default' })).error).toContain('only those of: work');
  expect(snapshot(home.home)).toEqual(before);
});

test("recall finds what the owner put in the profile's provider", async () => {
  const home = testHome();
  expect((await home.cli(['providers', 'add', 'The spare anchor is in the shed.'])).code).toBe(0);
  const { call } = await connectMcp(home);
  expect(await call('recall', { query: 'anchor' })).toMatchObject({
    success: true,
    text: expect.stringContaining('shed'),
  });
});

test('a malformed call gets a result that says how to correct it', async () => {
  const { client, call } = await connectMcp(testHome());
  expect(await client.callTool({ name: 'memory' })).toMatchObject({ isError: true });
  const errorOf = async (tool, input) => (await call(tool, input)).error;
  expect(await errorOf('memory', { action: 'add', content: 'x' })).toContain('Missing required target');
  expect(await errorOf('memory', { target: 'user', operations: 'add' })).toContain('must be a list');
  expect(await errorOf('session_append', { messages: [{ content: 'x' }] })).toContain('Message 1 needs a "role"');
  expect(await errorOf('session_start', { resume: 'nowhere' })).toContain("no session 'nowhere'");
  expect(await errorOf('session_search', { sort: 'best' })).toContain('newest');
});

test('processes with one name share the lease, and of two rivals only one gets it', async () => {
  const home = testHome();
  const [first, twin, rival] = await Promise.all([
    connectMcp(home, { name: 'scout' }),
    connectMcp(home, { args: ['--agent', 'scout'] }),
    connectMcp(home, { name: 'rival' }),
  ]);
  const results = await Promise.all(
    [first, twin, rival].map(({ call }, index) => call('memory', add(`Note ${index}.`))),
  );
  expect([
    ['ok', 'ok', 'lease_held'],
    ['lease_held', 'lease_held', 'ok'],
  ]).toContainEqual(results.map(({ code }) => code));
  expect((await home.cli(['agents', 'status'])).stdout).toMatch(/^'(scout|rival)' holds the lease until/);
});

test('a session records memory calls, and is open until its client leaves', async () => {
  const home = testHome();
  const { client, call } = await connectMcp(home);
  const { id } = await call('session_start');
  await call('memory', add('Tide tables are in the top drawer.'));
  await call('memory', add('x'.repeat(2200)));
  const { messages } = await readTranscript(home.ctx, { profile: 'default', id });
  expect(messages.flatMap(({ toolCalls }) => toolCalls.map(({ memory }) => memory.outcome))).toEqual([
    'saved',
    'refused',
  ]);

  const openChats = async () => (await listOpenChats(home.ctx, { profile: 'default' })).chats;
  expect(await openChats()).toMatchObject([{ sessionId: id, heldBy: 'agent', adviseNew: false }]);
  await home.cli(['memory', 'add', 'The spare key is under the mat.']);
  expect(await openChats()).toMatchObject([
    { missing: [{ text: 'The spare key is under the mat.' }], adviseNew: true },
  ]);
  await client.close();
  await expect.poll(openChats).toEqual([]);
});

test("the doctor reads an agent's sessions as it does Hermes's", async () => {
  const home = testHome();
  const { call } = await connectMcp(home);
  await call('session_start');
  const messages = [
    { role: 'user', content: 'Please remember that the dinghy is moored at pontoon 7.' },
    { role: 'assistant', content: "I've saved that to memory." },
  ];
  await call('session_append', { messages });
  await call('session_append', { role: 'user', content: 'Remember where the tide tables are.' });
  await call('memory', add('Tide tables are in the top drawer.'));
  const verdict = async (fact) => (await home.cli(['doctor', fact, '--json'])).json()['verdict'];
  expect(await verdict('dinghy moored at pontoon 7')).toBe('claimed_not_saved');
  expect(await verdict('tide tables in the top drawer')).toBe('saved');
  await home.cli(['memory', 'add', 'The spare key is under the mat.']);
  expect(await verdict('spare key under the mat')).toBe('stale_snapshot');
  await call('session_start');
  expect(await verdict('spare key under the mat')).toBe('saved');
});

test('a client goes on in a new session when the owner deletes its own', async () => {
  const home = testHome({ [MEMORY]: 'Old note.' });
  const mcp = await connectMcp(home);
  expect(await mcp.snapshot()).toContain('Old note.');
  const { id } = await mcp.call('session_append', { role: 'user', content: 'First.' });
  expect((await home.cli(['sessions', 'delete', id, '--yes'])).code).toBe(0);
  const next = await mcp.call('session_append', { role: 'user', content: 'Second.' });
  expect(next).toMatchObject({ success: true, messageCount: 1 });
  expect(next.id).not.toBe(id);
});

test('calls piped in are all answered in order, past a line that is not JSON', async () => {
  const home = testHome();
  const request = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });
  const lines = [
    request(0, 'initialize', {
      protocolVersion: '2025-03-26',
      capabilities: {},
      clientInfo: { name: 'sh', version: '1' },
    }),
    'not JSON',
    request(1, 'tools/call', { name: 'memory', arguments: add('One.') }),
    request(2, 'tools/call', {
      name: 'memory',
      arguments: { target: 'memory', action: 'patch', old_text: 'One', content: 'Two' },
    }),
  ];
  const { code, stdout } = await home.cli(['mcp'], { input: `${lines.join('\n')}\n` });
  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual([0, 1, 2]);
  expect(stdout).toContain('"protocolVersion":"2025-03-26"');
  expect(home.read(MEMORY)).toBe('Two.');
});

test('a later request in an unknown revision is refused, and writes nothing', async () => {
  const home = testHome();
  const lines = ['2026-07-28', '2099-01-01'].map((revision, id) => {
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': revision,
      'io.modelcontextprotocol/clientCapabilities': {},
    };
    return JSON.stringify({
      jsonrpc: '2.0',
      id,
      method: 'tools/call',
      params: { name: 'memory', arguments: add(revision), _meta },
    });
  });
  const { stdout } = await home.cli(['mcp'], { input: `${lines.join('\n')}\n` });
  expect(stdout).toContain('"data":{"supported":["2026-07-28"],"requested":"2099-01-01"}');
  expect(home.read(MEMORY)).toBe('2026-07-28');
});

test("the demo's set-up reaches the demo, and leaves the real home alone", async () => {
  const home = testHome();
  const server = await home.serve(['--demo']);
  const launch = (await server.api('GET', '/profiles/work/agents/launch')).body as { env: object };
  const { call } = await connectMcp(home, { launch: { ...launch, env: { ...launch.env, HOME: home.root } } });
  expect((await call('session_search', { query: 'release notes' })).results[0].title).toBe(
    'Who gets the release notes',
  );
  expect((await call('memory', add('A rival.'))).error).toContain("'release-bot', holds the lease");
  expect(fs.readdirSync(home.home)).toEqual([]);
});

test('agents in several profiles record at once, and none is turned away or lost', async () => {
  const profiles = ['a', 'b', 'c'];
  const home = testHome(Object.fromEntries(profiles.map((name) => [`profiles/${name}/.env`, ''])));
  const clients = await Promise.all(profiles.map((name) => connectMcp(home, { args: ['-p', name] })));
  const work = clients.map(async ({ call }) => {
    const results = [];
    for (let turn = 0; turn < 20; turn++) {
      results.push(await call('session_start'), await call('memory', add(`Note ${turn}.`)));
      results.push(await call('session_append', { role: 'user', content: `Turn ${turn}.` }));
      expect(results.at(-1).messageCount).toBe(3);
    }
    return results.filter(({ success }) => !success);
  });
  expect((await Promise.all(work)).flat()).toEqual([]);
});

test('a wrong profile or name stops it before it speaks', async () => {
  const home = testHome();
  expect(await home.cli(['mcp', '-p', 'nowhere'])).toMatchObject({ code: 1, stdout: '' });
  expect(await home.cli(['mcp', '--agent', ' '])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs a name'),
  });
  expect(fs.readdirSync(home.home)).toEqual([]);
});
