import type { Command } from 'commander';
import type { Context } from '@/server/services/context';
import { examples } from '../../help';
import { action, note } from '../../invocation';
import { commandPrefix } from '../../suggest';
import { renderFindings } from '../checkup/render';
import { registerPendingDecisions } from './decide';
import { renderItem, renderList } from './format';

export function registerPending(program: Command): void {
  const pending = program
    .command('pending')
    .description('review the writes that wait for approval')
    .addHelpText(
      'after',
      examples([
        'memdesk pending list',
        'memdesk pending show 5de5be2d',
        'memdesk pending approve 5de5be2d --text "Backups run at 03:30."',
        'memdesk pending approve all',
        'memdesk pending reject stale',
        'memdesk pending undo',
      ]),
    );

  pending
    .command('list')
    .description('list the queue, oldest first, with what approving each would do now')
    .action(
      action(async ({ ctx, options, profile, print }) => {
        const { listPending } = await import('@/server/services/pending/list-pending');
        print(await listPending(ctx, { profile: profile() }), (list) =>
          renderList(list, ctx.now(), commandPrefix(options)),
        );
        if (!options.json) await noteOtherProfiles(ctx, profile());
      }),
    );

  pending
    .command('show <id>')
    .description('show the whole entries before and after, or the diff of a skill')
    .addHelpText('after', examples(['memdesk pending show 5de5be2d']))
    .action(
      action(async ({ ctx, args: [id = ''], profile, print }) => {
        const { findPending } = await import('@/server/services/pending/find-pending');
        const { item, list } = await findPending(ctx, { profile: profile(), id });
        const { examineProposal } = await import('@/server/services/checkup/examine-proposal');
        const checked = await examineProposal(ctx, { profile: profile(), id });
        print({ ...item, ...checked }, () =>
          [renderItem(item, list, ctx.now()), ...renderFindings(checked)].join('\n'),
        );
      }),
    );

  registerPendingDecisions(pending);
}

async function noteOtherProfiles(ctx: Context, current: string): Promise<void> {
  const { countPending } = await import('@/server/services/pending/count-pending');
  const others = countPending(ctx).profiles.filter(({ name, count }) => name !== current && count > 0);
  if (others.length > 0)
    note(`\nAlso waiting: ${others.map(({ name, count }) => `${count} in -p ${name}`).join(', ')}.`);
}
