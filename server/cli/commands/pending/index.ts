import type { Context } from '@/server/services/context';
import { command, type Command } from '../../command';
import { lines, note } from '../../format';
import { renderFindings } from '../checkup/render';
import { registerPendingDecisions } from './decide';
import { renderItem, renderList } from './format';

export function registerPending(program: Command): void {
  const pending = command(program, 'pending', 'review the writes that wait for approval').examples(
    'pending list',
    'pending show 5de5be2d',
    'pending approve 5de5be2d --text "Backups run at 03:30."',
    'pending approve all',
    'pending reject stale',
    'pending undo',
  );

  command(pending, 'list', 'list the queue, oldest first, with what approving each would do now').run(
    async ({ ctx, options, profile, memdesk, print }) => {
      const { listPending } = await import('@/server/services/pending/list-pending');
      print(await listPending(ctx, { profile }), (list) => renderList(list, ctx.now(), memdesk));
      if (!options.json) await noteOtherProfiles(ctx, profile);
    },
  );

  command(pending, 'show <id>', 'show the whole entries before and after, or the diff of a skill')
    .examples('show 5de5be2d')
    .run(async ({ ctx, profile, print }, id: string) => {
      const { findPending } = await import('@/server/services/pending/find-pending');
      const { item, list } = await findPending(ctx, { profile, id });
      const { examineProposal } = await import('@/server/services/checkup/examine-proposal');
      const checked = await examineProposal(ctx, { profile, id });
      print({ ...item, ...checked }, () => lines(renderItem(item, list, ctx.now()), renderFindings(checked)));
    });

  registerPendingDecisions(pending);
}

async function noteOtherProfiles(ctx: Context, current: string): Promise<void> {
  const { countPending } = await import('@/server/services/pending/count-pending');
  const others = countPending(ctx).profiles.filter(({ name, count }) => name !== current && count > 0);
  if (others.length > 0)
    note(`\nAlso waiting: ${others.map(({ name, count }) => `${count} in -p ${name}`).join(', ')}.`);
}
