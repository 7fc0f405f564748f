import { describeProfiles } from '@/server/services/profiles/list-profiles';
import type { EarlierList } from '@/server/services/profiles/schemas';
import { command, wrongUsage, type Command } from '../command';
import { note, printable, table } from '../format';

export function registerProfile(program: Command): void {
  const profiles = command(program, 'profile', 'list and create profiles, and find their earlier records').examples(
    'profile list',
    'profile create research',
  );

  command(profiles, 'list', 'list the profiles, with * on the active one').run(({ ctx, print }) => {
    const list = describeProfiles(ctx);
    const rows = list.profiles.map(({ active, name, path }) => [active ? '*' : '', name, printable(path)]);
    print(list, () => table(['', 'NAME', 'PATH'], rows));
  });

  command(profiles, 'create [name]', 'create a profile, empty or as a copy')
    .option('--clone [source]', "copy a profile's config, keys, SOUL.md, memory and skills (default: the current one)")
    .examples('create research', 'create trial --clone default')
    .run<{ clone?: string | true }>(async (invocation, typed?: string) => {
      const { ctx, options, print } = invocation;
      // Hermes's --clone takes no value, so in "create --clone NAME" the name is the new profile's.
      const [name, source] = typed === undefined ? [options.clone, true as const] : [typed, options.clone];
      if (typeof name !== 'string') throw wrongUsage('Give the new profile a name.');
      const clone = source === true ? invocation.profile : source;
      const { createProfile } = await import('@/server/services/profiles/create-profile');
      const created = await createProfile(ctx, { name, clone });
      print(created, () => `Created profile '${created.name}' at ${created.path}`);
      if (clone) note(`It has the keys of '${clone}'. Give it its own bot tokens before you start a second gateway.`);
    });

  command(profiles, 'earlier', 'list the records of profiles whose folder is gone').run(async ({ ctx, print }) => {
    const { listEarlierRecords } = await import('@/server/services/profiles/earlier-records');
    print(await listEarlierRecords(ctx), renderEarlier);
  });

  command(profiles, 'claim <id>', 'give earlier records to the profile that -p names; their agent tokens work again')
    .option('--keep-apart', 'instead, say that they belong to no profile of today')
    .examples('memdesk profile earlier')
    .run<{ keepApart?: boolean }>(async (invocation, id: string) => {
      const { ctx, options, print } = invocation;
      if (options.keepApart) {
        const { keepApart } = await import('@/server/services/profiles/earlier-records');
        return print(await keepApart(ctx, { id }), () => 'They are kept apart.');
      }
      const { claimRecords } = await import('@/server/services/profiles/claim-records');
      const { profile } = invocation;
      print(await claimRecords(ctx, { id, profile }), () => `Profile '${profile}' has its earlier records back.`);
    });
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
