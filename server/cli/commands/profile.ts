import type { Command } from 'commander';
import { describeProfiles } from '@/server/services/profiles/list-profiles';
import { printable, table } from '../format';
import { examples } from '../help';
import { action } from '../invocation';

export function registerProfile(program: Command): void {
  const profile = program
    .command('profile')
    .description('list and create profiles')
    .addHelpText('after', examples(['memdesk profile list', 'memdesk profile create research']));

  profile
    .command('list')
    .description('list the profiles, with * on the active one')
    .action(
      action(({ ctx, print }) => {
        print(describeProfiles(ctx), ({ profiles }) =>
          table(
            ['', 'NAME', 'PATH'],
            profiles.map(({ active, name, path }) => [active ? '*' : '', name, printable(path)]),
          ),
        );
      }),
    );

  profile
    .command('create <name>')
    .description('create an empty profile')
    .addHelpText('after', examples(['memdesk profile create research']))
    .action(
      action(async ({ ctx, args: [name = ''], print }) => {
        const { createProfile } = await import('@/server/services/profiles/create-profile');
        print(createProfile(ctx, { name }), (created) => `Created profile '${created.name}' at ${created.path}`);
      }),
    );
}
