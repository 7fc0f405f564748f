import {
  CLIENT_INFO_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  Server,
  type CallToolResult,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { toProblem } from '@/server/rules/errors';
import { MAX_AGENT_NAME_CHARS } from '@/server/rules/sessions/agent-limits';
import { truncate } from '@/server/rules/text';
import { asAgent, stdioAgent } from '@/server/services/agents/identity';
import type { Context } from '@/server/services/context';
import { packageVersion } from '@/server/system/package-root';
import { CallQueue } from './call-queue';
import { Connection } from './connection';
import { findHandler, offeredTools, type ToolAnswer } from './tools';
import { PatientTransport } from './transport';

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
const envelope = z.object({ [CLIENT_INFO_META_KEY]: z.object({ name: z.string() }) });

/** Serves one client on standard input and output, until it leaves. Its first request settles the protocol's revision. */
export async function serveMcp(ctx: Context, { profile, agent, searchOnly }: McpOptions): Promise<void> {
  const calls = new CallQueue();
  const tools = () => offeredTools(ctx, profile, searchOnly);
  let connection: Connection | undefined;
  let serving: Server | undefined;

  function createServer(): Server {
    // The SDK's McpServer would refuse a malformed payload itself, in words that do not help a model to correct it.
    const server = new Server(
      { name: 'memdesk', version: packageVersion() },
      {
        capabilities: { tools: { listChanged: true }, ...(!searchOnly && { resources: {} }) },
        instructions: searchOnly ? undefined : INSTRUCTIONS,
      },
    );
    const connect = (request: ServerContext) =>
      (connection ??= new Connection(asAgent(ctx, stdioAgent(agent ?? clientName(server, request))), profile));

    server.setRequestHandler('tools/list', () => ({ tools: tools() }));
    server.setRequestHandler('tools/call', ({ params }, request) => {
      const handler = findHandler(params.name, searchOnly);
      if (!handler) {
        const names = tools().map(({ name }) => name);
        const message = `There is no tool '${truncate(params.name, 80)}'. Use one of: ${names.join(', ')}.`;
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
      }
      const run = () => answer(() => handler.run(connect(request), params.arguments ?? {}));
      return handler.readOnly ? calls.read(run) : calls.write(run);
    });
    if (!searchOnly) offerSnapshot(server, (request) => calls.write(() => connect(request).current()));
    return (serving = server);
  }

  const transport = new PatientTransport();
  const onerror = (error: Error) => process.stderr.write(`MCP: ${truncate(error.message, 300)}\n`);
  const stdio = serveStdio(createServer, { transport, onerror });
  const stopWatching = watchTools(tools, () => serving?.sendToolListChanged());
  await transport.clientLeft;
  stopWatching();
  await calls.drain();
  await connection?.end();
  await stdio.close();
}

function offerSnapshot(server: Server, current: (request: ServerContext) => Promise<{ snapshot: string }>): void {
  server.setRequestHandler('resources/list', () => ({ resources: [SNAPSHOT] }));
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  server.setRequestHandler('resources/read', async ({ params: { uri } }, request) => {
    if (uri !== SNAPSHOT.uri) throw new ResourceNotFoundError(uri, `The only resource is ${SNAPSHOT.uri}.`);
    return { contents: [{ uri, mimeType: SNAPSHOT.mimeType, text: (await current(request)).snapshot }] };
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

/** From revision 2026-07-28 there is no handshake, and a client names itself in each request. */
function clientName(server: Server, { mcpReq }: ServerContext): string {
  const name = (envelope.safeParse(mcpReq.envelope).data?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name;
  return truncate(name?.replace(/[\p{Cc}\p{Cs}]/gu, ' ').trim() || 'MCP client', MAX_AGENT_NAME_CHARS, '');
}

function watchTools(tools: () => unknown, announce: () => Promise<void> | undefined): () => void {
  let known = JSON.stringify(tools());
  const check = async () => {
    const offered = JSON.stringify(tools());
    if (offered === known) return;
    known = offered;
    await announce();
  };
  // If the profile has gone, the client's next call says so.
  const timer = setInterval(() => void check().catch(() => undefined), TOOL_POLL_MS);
  return () => clearInterval(timer);
}
