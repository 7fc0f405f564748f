import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** An OpenAI-compatible model on loopback for a vendor's server. `answer` gives a text, or a tool's name and arguments. */
export async function startVendorModel(answer = () => 'Noted.') {
  const server = createServer(async (request, response) => {
    const send = (body) => response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
    if (request.url === '/v1/models') return send({ data: [{ id: 'scripted', object: 'model' }] });
    if (request.url !== '/v1/chat/completions') return response.writeHead(404).end();
    const { messages, stream } = await json(request);
    const textOf = ({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join('') : content);
    const said = answer(textOf(messages.at(-1)) ?? '', messages.at(-1).role);
    const call = ([name, args]) => [
      { index: 0, id: randomUUID(), type: 'function', function: { name, arguments: JSON.stringify(args) } },
    ];
    const message = { role: 'assistant', ...(Array.isArray(said) ? { tool_calls: call(said) } : { content: said }) };
    const finish_reason = message.tool_calls ? 'tool_calls' : 'stop';
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const reply = (choice) => ({ id: 'scripted', model: 'scripted', usage, choices: [{ index: 0, ...choice }] });
    if (!stream) return send(reply({ message, finish_reason }));
    const events = [reply({ delta: message }), reply({ delta: {}, finish_reason })].map((one) => JSON.stringify(one));
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    response.end([...events, '[DONE]'].map((event) => `data: ${event}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    url: `${origin}/v1`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
