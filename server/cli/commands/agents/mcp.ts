import { openContext } from '@/server/services/context';
import { chooseProfile } from '@/server/services/profiles/list-profiles';
import { command, wrongUsage, type Command, type GlobalOptions } from '../../command';
import { note } from '../../format';

interface McpOptions extends GlobalOptions {
  agent?: string;
  searchOnly?: boolean;
  demo?: boolean;
}

export function registerMcp(program: Command): void {
  command(program, 'mcp', 'give an agent this memory over MCP, on standard input and output')
    .option('--agent <name>', "the agent's name, for the lease and history (default: the client's own)")
    .option('--search-only', 'offer session_search alone, as for Hermes itself')
    .option('--demo', 'use the made-up home')
    .examples('mcp -p research --agent scout', 'memdesk agents setup claude-code')
    .action((_options, mcp: Command) => serve(mcp.optsWithGlobals<McpOptions>()));
}

async function serve({ home, profile, demo, searchOnly = false, ...options }: McpOptions): Promise<void> {
  if (demo && home !== undefined) throw wrongUsage('Give either --demo or --home, not both.');
  const { serveMcp } = await import('@/server/mcp/server');
  const { agentName } = await import('@/server/services/agents/schemas');
  const { parseInput } = await import('@/server/services/schemas');
  const agent = parseInput(agentName.optional(), options.agent);
  const ctx = demo
    ? await (await import('@/server/services/demo/open-demo')).openDemo(process.env)
    : openContext(home, process.env);
  try {
    if (process.stdin.isTTY) note('Waiting for an MCP client. "memdesk agents setup --help" shows how to add one.');
    await serveMcp(ctx, { profile: chooseProfile(ctx, profile), agent, searchOnly });
  } finally {
    await ctx.close();
  }
}
