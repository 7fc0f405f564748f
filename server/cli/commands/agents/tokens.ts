import type { Command } from 'commander';
import { formatTime, printable, table } from '../../format';
import { examples } from '../../help';
import { action, note } from '../../invocation';

const loadTokens = () => import('@/server/services/agents/tokens');

export function registerAgentTokens(agents: Command): void {
  const token = agents
    .command('token')
    .description('create and revoke the tokens that agents use over REST')
    .addHelpText(
      'after',
      examples(['memdesk agents token create scout -p research', 'memdesk agents token revoke scout']),
    );

  token
    .command('list')
    .description("list the profile's tokens")
    .action(
      action(async ({ ctx, profile, print }) => {
        print(await (await loadTokens()).listTokens(ctx, { profile: profile() }), ({ tokens }) => {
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
      }),
    );

  token
    .command('create <name>')
    .description("make a token for this profile's agent routes, and print it")
    .addHelpText('after', examples(['memdesk agents token create scout -p research']))
    .action(
      action(async ({ ctx, options, args: [name = ''], profile, parse, print }) => {
        const { createTokenInput } = await import('@/server/services/agents/schemas');
        const input = await parse(createTokenInput, { profile: profile(), name });
        print(await (await loadTokens()).createToken(ctx, input), (created) => created.token);
        if (!options.json) note(`This token is for profile '${input.profile}'. Keep it now: it is not shown again.`);
      }),
    );

  token
    .command('revoke <name-or-id>')
    .description('make a token stop working at once')
    .addHelpText('after', examples(['memdesk agents token revoke scout']))
    .action(
      action(async ({ ctx, args: [id = ''], profile, print }) => {
        const revoked = await (await loadTokens()).revokeToken(ctx, { profile: profile(), id });
        print(revoked, ({ name }) => `Revoked the token '${printable(name)}'.`);
      }),
    );
}
