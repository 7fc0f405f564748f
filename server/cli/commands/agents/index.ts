import { CLIENTS, clientSetup, type Client } from '@/server/rules/agents/client-setup';
import type { HermesConnection, LeaseView, PolicyView } from '@/server/services/agents/schemas';
import { command, wrongUsage, type Command, type Invocation } from '../../command';
import { formatTime, lines, note, printable, table } from '../../format';
import { DEFAULT_PORT, parsePort } from '../../listen-options';
import { registerMcp } from './mcp';

const loadHermes = () => import('@/server/services/agents/connect-hermes');
const loadLease = () => import('@/server/services/agents/lease');
const loadTokens = () => import('@/server/services/agents/tokens');
const loadPolicy = () => import('@/server/services/agents/policy');

export function registerAgents(program: Command): void {
  registerMcp(program);

  const agents = command(program, 'agents', 'connect other agents, and say what they may do').examples(
    'agents setup hermes',
    'agents status',
    'agents share on',
  );

  command(
    agents,
    'setup',
    'print the set-up to paste into a client; "json" suits Claude Desktop, Cursor and Gemini CLI',
  )
    .choice('<client>', 'the program to connect', CLIENTS)
    .option('--port <number>', "for curl, the server's port", parsePort, DEFAULT_PORT)
    .option('--write', "for hermes, add it to the profile's config.yaml instead")
    .examples('setup claude-code -p research', 'setup hermes --write', 'setup curl')
    .run(printSetup);

  command(agents, 'status', "show who holds the profile's lease, and what its agents may do").run(
    async ({ ctx, profile, print }) => {
      const lease = await (await loadLease()).readLease(ctx, { profile });
      const policy = await (await loadPolicy()).readPolicy(ctx, { profile });
      print({ ...lease, ...policy }, () => lines(describeLease(lease), describePolicy(policy)));
    },
  );

  command(agents, 'release', 'end the lease, so that another agent may write at once').run(
    async ({ ctx, profile, print }) => {
      print(await (await loadLease()).releaseLease(ctx, { profile }), describeLease);
    },
  );

  command(agents, 'share', 'let several agents write to this profile, beside a Hermes gateway too')
    .choice('<state>', 'whether to share', ['on', 'off'])
    .examples('share on -p research')
    .run(async ({ ctx, profile, print }, state: string) => {
      print(await (await loadPolicy()).changePolicy(ctx, { profile, shared: state === 'on' }), describePolicy);
    });

  command(agents, 'grant [profiles...]', "set the other profiles whose conversations this profile's agents may search")
    .option('--none', 'take every grant back')
    .examples('grant work archive -p research', 'grant --none')
    .run<{ none?: boolean }>(async ({ ctx, options, profile, print }, searchProfiles: string[]) => {
      if ((searchProfiles.length === 0) !== Boolean(options.none))
        throw wrongUsage('Name the profiles to grant, or give --none alone.');
      print(await (await loadPolicy()).changePolicy(ctx, { profile, searchProfiles }), describePolicy);
    });

  registerAgentTokens(agents);
}

function registerAgentTokens(agents: Command): void {
  const token = command(agents, 'token', 'create and revoke the tokens that agents use over REST').examples(
    'token create scout -p research',
    'token revoke scout',
  );

  command(token, 'list', "list the profile's tokens").run(async ({ ctx, profile, print }) => {
    print(await (await loadTokens()).listTokens(ctx, { profile }), ({ tokens }) => {
      if (tokens.length === 0) return 'No tokens. Make one with "memdesk agents token create NAME".';
      const rows = tokens.map(({ id, name, hint, createdAt, lastUsedAt }) => [
        id,
        printable(name),
        `…${hint}`,
        formatTime(createdAt),
        lastUsedAt ? formatTime(lastUsedAt) : 'never',
      ]);
      return table(['ID', 'NAME', 'TOKEN', 'CREATED', 'LAST USED'], rows);
    });
  });

  command(token, 'create <name>', "make a token for this profile's agent routes, and print it")
    .examples('create scout -p research')
    .run(async ({ ctx, options, profile, parse, print }, name: string) => {
      const { createTokenInput } = await import('@/server/services/agents/schemas');
      const input = await parse(createTokenInput, { profile, name });
      print(await (await loadTokens()).createToken(ctx, input), (created) => created.token);
      if (!options.json) note(`This token is for profile '${profile}'. Keep it now: it is not shown again.`);
    });

  command(token, 'revoke <name-or-id>', 'make a token stop working at once')
    .examples('revoke scout')
    .run(async ({ ctx, profile, print }, id: string) => {
      const revoked = await (await loadTokens()).revokeToken(ctx, { profile, id });
      print(revoked, ({ name }) => `Revoked the token '${printable(name)}'.`);
    });
}

async function printSetup(invocation: Invocation<{ port: number; write?: boolean }>, client: Client) {
  const { ctx, options, profile, print } = invocation;
  if (client === 'hermes') return options.write ? writeHermesSetup(invocation) : printHermesSetup(invocation);
  if (options.write) throw wrongUsage('--write goes with the client hermes.');
  const { describeLaunch } = await import('@/server/services/agents/describe-launch');
  const launch = describeLaunch(ctx, { profile });
  const text = clientSetup(client, { launch, profile, origin: `http://127.0.0.1:${options.port}` });
  print({ client, text }, () => text);
}

async function printHermesSetup({ ctx, profile, memdesk, print }: Invocation) {
  const connection = (await loadHermes()).readHermesConnection(ctx, { profile });
  print({ client: 'hermes', ...connection }, ({ text }) => text);
  note(printable(adviseOnPasting(connection, `"${memdesk} agents setup hermes --write"`)));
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

async function writeHermesSetup({ ctx, profile, memdesk, print }: Invocation) {
  const written = await (await loadHermes()).connectHermes(ctx, { profile });
  print({ client: 'hermes', ...written }, ({ path, backup }) =>
    backup === undefined
      ? `${printable(path)} has it already.`
      : `Saved in ${printable(path)}. Send Hermes /reload-mcp. To take it back: ${memdesk} settings restore ${backup}`,
  );
}

function describeLease({ holders, gateway }: LeaseView): string {
  return lines(
    holders.map(({ agent, expiresAt }) => `'${printable(agent)}' holds the lease until ${formatTime(expiresAt)}.`),
    holders.length === 0 && 'No agent holds the lease.',
    gateway && `A Hermes gateway is running on this profile (pid ${gateway.pid}).`,
  );
}

function describePolicy({ shared, searchProfiles }: PolicyView): string {
  return lines(
    shared ? 'Sharing is on: several agents may write.' : 'Sharing is off: one agent writes at a time.',
    searchProfiles.length > 0
      ? `Agents may also search: ${searchProfiles.join(', ')}.`
      : 'Agents search this profile only.',
  );
}
