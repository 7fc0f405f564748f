import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A server on loopback for one test. `state.respond` can be changed as the test goes. */
export async function loopback(respond) {
  const state = { respond, requests: [], url: '' };
  const server = createServer(async (request, response) => {
    const seen = { url: request.url, headers: request.headers, body: await text(request) };
    state.requests.push(seen);
    state.respond(response, seen);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  state.url = `http://127.0.0.1:${server.address().port}`;
  return state;
}
