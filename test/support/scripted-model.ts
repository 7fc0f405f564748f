import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** A user's message that makes the scripted model call this tool. The model then replies with the tool's result. */
export function calling(tool, args, lead = '') {
  return `${lead} CALL ${tool} ${JSON.stringify(args)}`.trim();
}

function answer(last) {
  if (last.role === 'tool') return { content: `RESULT ${last.content}` };
  const [, name, args] = /CALL (\w+) (\{.*\})/s.exec(last.content) ?? [];
  if (!name) return { content: 'Noted.' };
  return { tool_calls: [{ index: 0, id: randomUUID(), type: 'function', function: { name, arguments: args } }] };
}

/** An OpenAI-compatible server on loopback. `turns` gains each of the agent's own requests, with what it was answered. */
export async function startScriptedModel() {
  const turns = [];
  const server = createServer(async (request, response) => {
    if (request.url !== '/v1/chat/completions') return response.writeHead(404).end();
    const { messages, tools, stream } = await json(request);
    // Titles and summaries are asked for without tools.
    const delta = { role: 'assistant', ...(tools ? answer(messages.at(-1)) : { content: 'A scripted chat' }) };
    const finish_reason = delta.tool_calls ? 'tool_calls' : 'stop';
    if (tools) {
      const toolResult = messages.at(-1).role === 'tool' ? messages.at(-1).content : undefined;
      const names = tools.map((tool) => tool.function.name);
      turns.push({ prompt: messages[0].content, messages, tools: names, toolResult, reply: delta.content });
    }
    const body = (choice) => JSON.stringify({ id: 'scripted', model: 'scripted', choices: [{ index: 0, ...choice }] });
    response.writeHead(200, { 'Content-Type': stream ? 'text/event-stream' : 'application/json' });
    if (!stream) return response.end(body({ message: delta, finish_reason }));
    const events = [body({ delta }), body({ delta: {}, finish_reason }), '[DONE]'];
    response.end(events.map((event) => `data: ${event}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    turns,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
