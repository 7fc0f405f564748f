import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  type CallToolResult,
} from '@modelcontextprotocol/sdk/types.js';
import { MAX_AGENT_NAME_CHARS } from '@/server/rules/sessions/agent-limits';
import { toProblem } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import { asAgent, stdioAgent } from '@/server/services/agents/identity';
import type { Context } from '@/server/services/context';
import { packageVersion } from '@/server/system/package-root';
import { CallQueue } from './call-queue';
import { Connection } from './connection';
import { findHandler, offeredTools, type ToolAnswer } from './tools';

export interface McpOptions {
  profile: string;
  /** By default, the name that the client gives. */
  agent?: string;
  searchOnly: boolean;
}

const SNAPSHOT = {
  uri: 'memdesk://snapshot',
  name: 'snapshot',
  title: 'Memory snapshot',
  description: "The agent's memory, as it was when the current session began.",
  mimeType: 'text/plain',
};
const INSTRUCTIONS =
  'This is your long-term memory. Call session_start at the start of each conversation and read its snapshot. ' +
  'Save lasting facts with memory, record the conversation with session_append, and look up the past with session_search.';
const TOOL_POLL_MS = 2000;

/** Serves one client on standard input and output, until it leaves. */
export async function serveMcp(ctx: Context, { profile, agent, searchOnly }: McpOptions): Promise<void> {
  // The SDK's McpServer would refuse a malformed payload itself, in words that do not help a model to correct it.
  const server = new Server(
    { name: 'memdesk', version: packageVersion() },
    {
      capabilities: { tools: { listChanged: true }, ...(!searchOnly && { resources: {} }) },
      instructions: searchOnly ? undefined : INSTRUCTIONS,
    },
  );
  const calls = new CallQueue();
  let connection: Connection | undefined;
  const connect = () => (connection ??= new Connection(asAgent(ctx, stdioAgent(agent ?? clientName(server))), profile));
  const tools = () => offeredTools(ctx, profile, searchOnly);

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools() }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    const handler = findHandler(params.name, searchOnly);
    if (!handler) {
      const names = tools().map(({ name }) => name);
      const message = `There is no tool '${truncate(params.name, 80)}'. Use one of: ${names.join(', ')}.`;
      throw new McpError(ErrorCode.InvalidParams, message);
    }
    const run = () => answer(() => handler.run(connect(), params.arguments ?? {}));
    return handler.readOnly ? calls.read(run) : calls.write(run);
  });
  if (!searchOnly) offerSnapshot(server, () => calls.write(() => connect().current()));
  server.onerror = (error) => process.stderr.write(`MCP: ${truncate(error.message, 300)}\n`);

  const left = clientLeft(server);
  await server.connect(new StdioServerTransport());
  const stopWatching = announceToolChanges(server, tools);
  await left;
  stopWatching();
  await calls.drain();
  await connection?.end();
  await server.close();
}

function offerSnapshot(server: Server, current: () => Promise<{ snapshot: string }>): void {
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [SNAPSHOT] }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }) => {
    if (uri !== SNAPSHOT.uri) throw new McpError(ErrorCode.InvalidParams, `The only resource is ${SNAPSHOT.uri}.`);
    return { contents: [{ uri, mimeType: SNAPSHOT.mimeType, text: (await current()).snapshot }] };
  });
}

/** Every failure goes to the model as a result, since a protocol error may never reach it. */
async function answer(run: () => Promise<ToolAnswer>): Promise<CallToolResult> {
  const result = await run().catch((error: unknown) => {
    const { code, message } = toProblem(error);
    return { success: false, code: code === 'invalid_input' ? 'invalid_args' : code, error: message };
  });
  return { content: [{ type: 'text', text: JSON.stringify(result) }], isError: !result.success };
}

function clientName(server: Server): string {
  const name = server
    .getClientVersion()
    ?.name.replace(/[\p{Cc}\p{Cs}]/gu, ' ')
    .trim();
  return truncate(name || 'MCP client', MAX_AGENT_NAME_CHARS, '');
}

function clientLeft(server: Server): Promise<unknown> {
  return new Promise((resolve) => {
    server.onclose = () => resolve(undefined);
    process.stdin.once('end', resolve);
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, resolve);
  });
}

function announceToolChanges(server: Server, tools: () => unknown): () => void {
  let known = JSON.stringify(tools());
  const check = async () => {
    const offered = JSON.stringify(tools());
    if (offered === known) return;
    known = offered;
    await server.sendToolListChanged();
  };
  // If the profile has gone, the client's next call says so.
  const timer = setInterval(() => void check().catch(() => undefined), TOOL_POLL_MS);
  return () => clearInterval(timer);
}
