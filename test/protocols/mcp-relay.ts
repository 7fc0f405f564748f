import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { CLI } from '../support/sandbox';

/** The status that MCP's HTTP transport gives each of these errors, from revision 2026-07-28. */
const STATUS = { '-32601': 404, '-32602': 400, '-32021': 400, '-32022': 400 };

/** The suite speaks only HTTP, and memdesk only stdio. This passes each message on as it is, and answers none itself. */
export async function startRelay(sandbox, revision) {
  const isStateless = revision >= '2026';
  const waiting = new Map();
  let child;
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);

  function restart() {
    child?.stdin.end();
    child = spawn(process.execPath, [CLI, 'mcp'], { env: sandbox.env, stdio: ['pipe', 'pipe', 'ignore'] });
    createInterface(child.stdout).on('line', (line) => {
      const message = JSON.parse(line);
      const id = message.id ?? message.params?._meta?.['io.modelcontextprotocol/subscriptionId'];
      waiting.get(id)?.(message, line);
    });
  }

  restart();
  // On stdio the first request settles the revision, and the suite's first is a faulty one.
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': revision,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  if (isStateless) send({ jsonrpc: '2.0', id: 'opening', method: 'tools/list', params: { _meta } });

  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const sent = await json(request);
    if (sent.method === 'initialize' && !isStateless) restart();
    send(sent);
    if (sent.id === undefined) return response.writeHead(202).end();
    waiting.set(sent.id, (message, line) => {
      if (message.id === undefined || response.headersSent) {
        if (!response.headersSent) response.writeHead(200, { 'Content-Type': 'text/event-stream' });
        return response.write(`data: ${line}\n\n`);
      }
      const status = (isStateless && STATUS[message.error?.code]) || 200;
      waiting.delete(sent.id);
      response.writeHead(status, { 'Content-Type': 'application/json' }).end(line);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  sandbox.onRemove(async () => {
    server.closeAllConnections();
    server.close();
    child?.stdin.end();
    if (child?.exitCode === null) await once(child, 'exit');
  });
  return `http://127.0.0.1:${server.address().port}/mcp`;
}
