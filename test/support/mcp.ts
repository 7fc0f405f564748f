import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CLI } from './sandbox';

/** The official client, talking to the built `memdesk mcp` or to whatever `launch` names. */
export async function connectMcp(sandbox, { args = [], name = 'test-client', launch = undefined } = {}) {
  const client = new Client({ name, version: '1.0.0' });
  const server = launch ?? { command: process.execPath, args: [CLI, 'mcp', ...args], env: sandbox.env };
  await client.connect(new StdioClientTransport(server));
  sandbox.onRemove(() => client.close());
  return {
    client,
    async call(tool, input = {}) {
      const { content } = await client.callTool({ name: tool, arguments: input });
      return JSON.parse(content[0].text);
    },
    toolNames: async () => (await client.listTools()).tools.map((tool) => tool.name),
    snapshot: async () => (await client.readResource({ uri: 'memdesk://snapshot' })).contents[0]['text'],
  };
}
