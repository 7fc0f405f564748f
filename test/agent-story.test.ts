import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { MEMORY, testHome, USER } from './support/home';
import { connectMcp } from './support/mcp';

const run = promisify(execFile);

async function overMcp(home) {
  let mcp = await connectMcp(home, { name: 'scout' });
  return {
    start: () => mcp.call('session_start'),
    renew: () => mcp.call('session_start'),
    snapshot: () => mcp.snapshot(),
    tool: (name, input) => mcp.call(name, input),
    say: (_id, messages) => mcp.call('session_append', { messages }),
    async restart(id) {
      await mcp.client.close();
      mcp = await connectMcp(home, { name: 'scout' });
      await mcp.call('session_start', { resume: id });
    },
  };
}

async function overRest(home) {
  const token = (await home.cli(['agents', 'token', 'create', 'scout'])).stdout.trim();
  let server = await home.serve();
  async function call(method, route, body = undefined) {
    const response = await server.api(method, `/profiles/default${route}`, body, token);
    expect(response.status).toBe(200);
    return response.body;
  }
  return {
    start: () => call('POST', '/sessions', { source: 'test' }),
    renew: (id) => call('POST', `/sessions/${id}/new`),
    snapshot: async (id) => (await call('GET', `/sessions/${id}`)).snapshot,
    tool: (name, input) => call('POST', `/tools/${name}`, input),
    say: (id, messages) => call('POST', `/sessions/${id}/messages`, { messages }),
    async restart() {
      await server.stop();
      server = await home.serve();
    },
  };
}

test.each([
  ['MCP', overMcp],
  ['REST', overRest],
])('over %s, an agent in an empty home fills memory, makes room and finds its past', async (_name, connect) => {
  const home = testHome();
  const agent = await connect(home);
  const add = (content) => agent.tool('memory', { target: 'memory', action: 'add', content });
  await add('The ferry leaves at 07:40.');
  const first = await agent.start();
  expect(first.snapshot).toContain('The ferry leaves at 07:40.');

  const notes = [1, 2, 3, 4].map((number) => `Survey ${number}: ${'gull '.repeat(104)}`.trim());
  for (const note of notes) expect(await add(note)).toMatchObject({ success: true });
  const fact = 'The lighthouse key hangs behind the harbour office door, on the second hook from the left.';
  const overflow = await add(fact);
  expect(overflow).toMatchObject({ success: false, code: 'over_budget', usage: '2,154/2,200' });
  expect(overflow.error).toContain("exceed the limit by 47 chars. Retry as ONE 'operations' batch");

  const operations = [
    { action: 'add', content: fact },
    { action: 'replace', old_text: overflow.current_entries[1], content: 'Survey 1: only gulls.' },
    { action: 'remove', old_text: 'Survey 2' },
  ];
  expect(await agent.tool('memory', { target: 'memory', operations })).toMatchObject({ success: true, entry_count: 5 });
  expect(home.read(MEMORY)).toContain(`Survey 1: only gulls.\n§\n${notes[2]}`);
  await agent.say(first.id, [
    { role: 'user', content: 'Where did we moor the dinghy? 明天要去码头修船。' },
    { role: 'assistant', content: 'At the north pontoon.' },
  ]);

  expect(await agent.snapshot(first.id)).toBe(first.snapshot);
  await agent.restart(first.id);
  expect(await agent.snapshot(first.id)).toBe(first.snapshot);

  const second = await agent.renew(first.id);
  expect(second.id).not.toBe(first.id);
  expect(second.snapshot).toContain(fact);
  expect(await agent.snapshot(second.id)).toBe(second.snapshot);
  for (const query of ['where is the dinghy moored?', '码头']) {
    const found = await agent.tool('session_search', { query });
    expect(found.results).toMatchObject([{ session_id: first.id, matched_role: 'user' }]);
  }
  expect(fs.existsSync(home.at('state.db'))).toBe(false);
  const { revisions } = (await home.cli(['memory', 'history', '-t', 'memory', '--json'])).json() as {
    revisions: { actor: object }[];
  };
  expect(revisions[0].actor).toEqual({ kind: 'agent', name: 'scout' });
});

/** Stands in for a model: it saves what it is told to remember, and otherwise repeats its system prompt. */
async function startModel() {
  const model = createServer(async (request, response) => {
    const { messages, tools } = (await json(request)) as { messages: Record<string, string>[]; tools };
    const { role, content } = messages.at(-1);
    const write = JSON.stringify({ target: 'user', action: 'add', content: content.replace('Remember: ', '') });
    const call = { id: 'call_1', type: 'function', function: { name: tools[0].function.name, arguments: write } };
    const message = content.startsWith('Remember: ')
      ? { content: null, tool_calls: [call] }
      : { content: role === 'tool' ? JSON.parse(content).message : messages[0].content };
    response.end(JSON.stringify({ choices: [{ message: { role: 'assistant', ...message } }] }));
  });
  await once(model.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void model.close());
  return `http://127.0.0.1:${model.address()['port']}`;
}

test('the agent loop in the docs remembers from one run to the next', async () => {
  const home = testHome();
  const docs = fs.readFileSync(new URL('../docs/agents.md', import.meta.url), 'utf8');
  home.write('../agent.mjs', /```js\n(\/\/ agent\.mjs.*?)```/s.exec(docs)[1]);
  const server = await home.serve();
  const env = {
    ...home.env,
    MEMDESK_URL: server.origin,
    AGENT_TOKEN: (await home.cli(['agents', 'token', 'create', 'loop'])).stdout.trim(),
    MODEL_URL: await startModel(),
    MODEL: 'stand-in',
  };
  const ask = async (text) =>
    (await run(process.execPath, ['agent.mjs', text], { cwd: home.root, env: env as never })).stdout;

  expect(await ask('Remember: Takes tea without sugar.')).toBe('Entry added.\n');
  expect(home.read(USER)).toBe('Takes tea without sugar.');
  expect(await ask('What do you know?')).toContain('Takes tea without sugar.');
  const { body } = await server.api('POST', '/profiles/default/tools/session_search', {
    query: 'sugar',
    role_filter: 'user',
  });
  expect(body).toMatchObject({ count: 1, results: [{ model: 'stand-in' }] });
});

test('the curl set-up runs as it is printed', async () => {
  const home = testHome();
  const server = await home.serve();
  const token = (await home.cli(['agents', 'token', 'create', 'curl'])).stdout.trim();
  const { stdout: script } = await home.cli(['agents', 'setup', 'curl', '--port', new URL(server.origin).port]);
  const { stdout } = await run('sh', ['-c', script.replace('paste-an-agent-token-here', token)], {
    env: home.env as never,
  });
  expect(stdout).toMatch(/"snapshot":"".*"Entry added\.".*"mode":"discover"/);
  expect(home.read(MEMORY)).toBe('The user manages this memory with memdesk.');
});
