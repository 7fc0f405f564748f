import { Argument, type Command } from 'commander';
import { CLIENTS, clientSetup, type Client } from '@/server/rules/client-setup';
import { AppError } from '@/server/rules/errors';
import type { LeaseView, PolicyView } from '@/server/services/agents/schemas';
import { formatTime, printable } from '../format';
import { examples } from '../help';
import { action, type Invocation } from '../invocation';
import { DEFAULT_PORT, parsePort } from '../options';
import { registerAgentSessions } from './agent-sessions';
import { registerAgentTokens } from './agent-tokens';
import { registerMcp } from './mcp';

const loadLease = () => import('@/server/services/agents/lease');
const loadPolicy = () => import('@/server/services/agents/policy');

export function registerAgents(program: Command): void {
  registerMcp(program);
  registerAgentSessions(program);
  const agents = program
    .command('agents')
    .description('connect other agents, and say what they may do')
    .addHelpText(
      'after',
      examples(['memdesk agents setup hermes', 'memdesk agents status', 'memdesk agents share on']),
    );

  agents
    .command('setup')
    .description('print the set-up to paste into a client; "json" suits Claude Desktop, Cursor and Gemini CLI')
    .addArgument(new Argument('<client>', 'the program to connect').choices(CLIENTS))
    .option('--port <number>', "for curl, the server's port", parsePort, DEFAULT_PORT)
    .addHelpText('after', examples(['memdesk agents setup claude-code -p research', 'memdesk agents setup curl']))
    .action(action(printSetup));

  agents
    .command('status')
    .description("show who holds the profile's lease, and what its agents may do")
    .action(action(printStatus));

  agents
    .command('release')
    .description('end the lease, so that another agent may write at once')
    .action(
      action(async ({ ctx, profile, print }) => {
        print(await (await loadLease()).releaseLease(ctx, { profile: profile() }), describeLease);
      }),
    );

  agents
    .command('share')
    .description('let several agents write to this profile, beside a Hermes gateway too')
    .addArgument(new Argument('<state>', 'whether to share').choices(['on', 'off']))
    .addHelpText('after', examples(['memdesk agents share on -p research']))
    .action(
      action(async ({ ctx, args: [state], profile, print }) => {
        const { changePolicy } = await loadPolicy();
        print(await changePolicy(ctx, { profile: profile(), shared: state === 'on' }), describePolicy);
      }),
    );

  agents
    .command('grant [profiles...]')
    .description("set the other profiles whose conversations this profile's agents may search")
    .option('--none', 'take every grant back')
    .addHelpText('after', examples(['memdesk agents grant work archive -p research', 'memdesk agents grant --none']))
    .action(action(grant));

  registerAgentTokens(agents);
}

async function printSetup({ ctx, options, args: [client], profile, print }: Invocation<{ port: number }>) {
  const { describeLaunch } = await import('@/server/services/agents/describe-launch');
  const launch = describeLaunch(ctx, { profile: profile() });
  const text = clientSetup(client as Client, {
    launch,
    profile: profile(),
    origin: `http://127.0.0.1:${options.port}`,
  });
  print({ client, text }, () => text);
}

async function printStatus({ ctx, profile, print }: Invocation) {
  const input = { profile: profile() };
  const lease = await (await loadLease()).readLease(ctx, input);
  const policy = await (await loadPolicy()).readPolicy(ctx, input);
  print({ ...lease, ...policy }, () => `${describeLease(lease)}\n${describePolicy(policy)}`);
}

async function grant({ ctx, options, args, profile, print }: Invocation<{ none?: boolean }>) {
  if ((args.length === 0) !== Boolean(options.none)) {
    throw new AppError('invalid_input', 'Name the profiles to grant, or give --none alone.');
  }
  print(await (await loadPolicy()).changePolicy(ctx, { profile: profile(), searchProfiles: args }), describePolicy);
}

function describeLease({ holders, gateway }: LeaseView): string {
  const lines = holders.map(
    ({ agent, expiresAt }) => `'${printable(agent)}' holds the lease until ${formatTime(expiresAt)}.`,
  );
  if (holders.length === 0) lines.push('No agent holds the lease.');
  if (gateway) lines.push(`A Hermes gateway is running on this profile (pid ${gateway.pid}).`);
  return lines.join('\n');
}

function describePolicy({ shared, searchProfiles }: PolicyView): string {
  return [
    shared ? 'Sharing is on: several agents may write.' : 'Sharing is off: one agent writes at a time.',
    searchProfiles.length > 0
      ? `Agents may also search: ${searchProfiles.join(', ')}.`
      : 'Agents search this profile only.',
  ].join('\n');
}
