import type { Command } from 'commander';
import { AppError } from '@/server/rules/errors';
import { describeProfiles } from '@/server/services/profiles/list-profiles';
import type { EarlierList } from '@/server/services/profiles/schemas';
import { printable, table } from '../format';
import { examples } from '../help';
import { action, note } from '../invocation';

export function registerProfile(program: Command): void {
  const profile = program
    .command('profile')
    .description('list and create profiles, and find their earlier records')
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
    .command('create [name]')
    .description('create a profile, empty or as a copy')
    .option('--clone [source]', "copy a profile's config, keys, SOUL.md, memory and skills (default: the current one)")
    .addHelpText('after', examples(['memdesk profile create research', 'memdesk profile create trial --clone default']))
    .action(
      action<{ clone?: string | true }>(async ({ ctx, options, args: [typed], profile: chosen, print }) => {
        // Hermes's --clone takes no value, so in "create --clone NAME" the name is the new profile's.
        const [name, source] = typed === undefined ? [options.clone, true as const] : [typed, options.clone];
        if (typeof name !== 'string') throw new AppError('invalid_input', 'Give the new profile a name.');
        const clone = source === true ? chosen() : source;
        const { createProfile } = await import('@/server/services/profiles/create-profile');
        print(
          await createProfile(ctx, { name, clone }),
          (created) => `Created profile '${created.name}' at ${created.path}`,
        );
        if (clone) note(`It has the keys of '${clone}'. Give it its own bot tokens before you start a second gateway.`);
      }),
    );

  profile
    .command('earlier')
    .description('list the records of profiles whose folder is gone')
    .action(
      action(async ({ ctx, print }) => {
        const { listEarlierRecords } = await import('@/server/services/profiles/earlier-records');
        print(await listEarlierRecords(ctx), renderEarlier);
      }),
    );

  profile
    .command('claim <id>')
    .description('give earlier records to the profile that -p names; their agent tokens work again')
    .option('--keep-apart', 'instead, say that they belong to no profile of today')
    .addHelpText('after', examples(['memdesk profile earlier']))
    .action(
      action<{ keepApart?: boolean }>(async ({ ctx, options, args: [id = ''], profile: chosen, print }) => {
        if (options.keepApart) {
          const { keepApart } = await import('@/server/services/profiles/earlier-records');
          return print(await keepApart(ctx, { id }), () => 'They are kept apart.');
        }
        const { claimRecords } = await import('@/server/services/profiles/claim-records');
        const name = chosen();
        print(await claimRecords(ctx, { id, profile: name }), () => `Profile '${name}' has its earlier records back.`);
      }),
    );
}

function renderEarlier({ records }: EarlierList): string {
  if (records.length === 0) return 'Every record belongs to a profile.';
  const rows = records.map(({ id, path, revisions, conversations, tokens, candidates }) => [
    id,
    ...[revisions, conversations, tokens].map(String),
    candidates.join(', '),
    printable(path),
  ]);
  const advice = 'If one was copied or restored from a backup, run "memdesk profile claim ID -p NAME".';
  return `${table(['ID', 'REVISIONS', 'CONVERSATIONS', 'TOKENS', 'MAY BE', 'WAS AT'], rows)}\n${advice}`;
}
