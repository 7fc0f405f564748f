import type { Command } from 'commander';
import { examples } from '../help';
import { action, note } from '../invocation';

export function registerMcp(program: Command): void {
  program
    .command('mcp')
    .description('give an agent this memory over MCP, on standard input and output')
    .option('--agent <name>', "the agent's name, for the lease and history (default: the client's own)")
    .option('--search-only', 'offer session_search alone, as for Hermes itself')
    .addHelpText('after', examples(['memdesk mcp -p research --agent scout', 'memdesk agents setup claude-code']))
    .action(
      action<{ agent?: string; searchOnly?: boolean }>(async ({ ctx, options, profile, parse }) => {
        const { serveMcp } = await import('@/server/mcp/server');
        const { agentName } = await import('@/server/services/agents/schemas');
        const agent = await parse(agentName.optional(), options.agent);
        if (process.stdin.isTTY) note('Waiting for an MCP client. "memdesk agents setup --help" shows how to add one.');
        await serveMcp(ctx, { profile: profile(), agent, searchOnly: options.searchOnly ?? false });
      }),
    );
}
