import { Argument, type Command } from 'commander';
import { CLIENTS, clientSetup, type Client } from '@/server/rules/agents/client-setup';
import { AppError } from '@/server/rules/errors';
import type { HermesConnection, LeaseView, PolicyView } from '@/server/services/agents/schemas';
import { formatTime, printable } from '../../format';
import { examples } from '../../help';
import { action, note, type Invocation } from '../../invocation';
import { DEFAULT_PORT, parsePort } from '../../options';
import { commandPrefix } from '../../suggest';
import { registerAgentSessions } from './sessions';
import { registerAgentTokens } from './tokens';
import { registerMcp } from './mcp';

const loadHermes = () => import('@/server/services/agents/connect-hermes');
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
    .option('--write', "for hermes, add it to the profile's config.yaml instead")
    .addHelpText(
      'after',
      examples([
        'memdesk agents setup claude-code -p research',
        'memdesk agents setup hermes --write',
        'memdesk agents setup curl',
      ]),
    )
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

async function printSetup(invocation: Invocation<{ port: number; write?: boolean }>) {
  const {
    ctx,
    options,
    args: [client],
    profile,
    print,
  } = invocation;
  if (client === 'hermes') return options.write ? writeHermesSetup(invocation) : printHermesSetup(invocation);
  if (options.write) throw new AppError('invalid_input', '--write goes with the client hermes.');
  const { describeLaunch } = await import('@/server/services/agents/describe-launch');
  const launch = describeLaunch(ctx, { profile: profile() });
  const text = clientSetup(client as Client, {
    launch,
    profile: profile(),
    origin: `http://127.0.0.1:${options.port}`,
  });
  print({ client, text }, () => text);
}

async function printHermesSetup({ ctx, options, profile, print }: Invocation) {
  const connection = (await loadHermes()).readHermesConnection(ctx, { profile: profile() });
  print({ client: 'hermes', ...connection }, ({ text }) => text);
  note(printable(adviseOnPasting(connection, `"${commandPrefix(options)} agents setup hermes --write"`)));
}

function adviseOnPasting({ state, paste, line, path, problem }: HermesConnection, write: string): string {
  if (problem) return problem.message;
  if (state === 'connected') return `${path} has this already.`;
  if (state === 'different') return `${path} has another memdesk entry. To update it, run ${write}.`;
  const byHand = {
    append: `Paste this at the end of ${path}`,
    under: `Paste this under mcp_servers, on line ${line} of ${path}`,
    merge: `Merge this into the mcp_servers on line ${line} of ${path}, without repeating that key`,
  };
  return `${byHand[paste]}, or run ${write}.`;
}

async function writeHermesSetup({ ctx, options, profile, print }: Invocation) {
  const written = await (await loadHermes()).connectHermes(ctx, { profile: profile() });
  print({ client: 'hermes', ...written }, ({ path, backup }) =>
    backup === undefined
      ? `${printable(path)} has it already.`
      : `Saved in ${printable(path)}. Send Hermes /reload-mcp. To take it back: ${commandPrefix(options)} settings restore ${backup}`,
  );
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
