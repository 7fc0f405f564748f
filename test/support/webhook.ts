import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** A server on loopback that keeps what it is sent. Set `answer` to what `writeHead` takes, or to [] for none. */
export async function addWebhook(sandbox) {
  const hook = { url: '', received: [], answer: [204] };
  const server = createServer(async (request, response) => {
    hook.received.push({ path: request.url, headers: request.headers, body: await json(request) });
    if (hook.answer.length > 0) response.writeHead(...hook.answer).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  sandbox.onRemove(() => server.close().closeAllConnections());
  hook.url = `http://127.0.0.1:${server.address().port}/hooks/secret-part`;
  return hook;
}
