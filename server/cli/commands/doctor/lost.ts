import type { Command } from 'commander';
import { isLost } from '@/server/rules/doctor/verdicts';
import { OUTCOME_WORDS } from '@/server/rules/sessions/memory-call';
import { STORES, type Target } from '@/server/rules/targets';
import type { Context } from '@/server/services/context';
import type { LostList } from '@/server/services/doctor/schemas';
import { paint, plural, printable } from '../../format';
import { examples } from '../../help';
import { action, note } from '../../invocation';
import { targetOption } from '../../options';
import { commandPrefix } from '../../suggest';
import { judgeLine } from '../judge-line';
import { renderEvidence } from './render';

const KIND_WORDS: Record<string, string> = { declined: OUTCOME_WORDS.declined, no_result: OUTCOME_WORDS.unknown };

const loadSchemas = () => import('@/server/services/doctor/schemas');
const loadSettling = () => import('@/server/services/doctor/settle-lost');

/** Brings the search index up to date. If that fails, the checks that need it say so themselves. */
export async function catchUp(ctx: Context, profile: string): Promise<void> {
  const { updateIndex } = await import('@/server/services/sessions/update-index');
  const notice = setTimeout(() => note('Indexing conversations…'), 2000);
  await updateIndex(ctx, { profile }).catch(() => undefined);
  clearTimeout(notice);
}

export function registerLost(program: Command): void {
  const lost = program
    .command('lost')
    .description('facts that the agent claimed or tried to save, and that are nowhere')
    .addHelpText('after', examples(['memdesk lost', 'memdesk lost save 3f9a01c2', 'memdesk lost dismiss 3f9a01c2']));

  lost
    .command('list', { isDefault: true })
    .description('list them, newest first')
    .option('--dismissed', 'list the dismissed ones instead')
    .addHelpText('after', examples(['memdesk lost list --dismissed']))
    .action(
      action<{ dismissed?: boolean }>(async ({ ctx, options, profile, print }) => {
        const { dismissed = false } = options;
        const { listLost } = await import('@/server/services/doctor/list-lost');
        await catchUp(ctx, profile());
        print(await listLost(ctx, { profile: profile(), dismissed }), (list) =>
          renderLost(list, commandPrefix(options)),
        );
      }),
    );

  lost
    .command('save <id>')
    .description('save one as an entry')
    .option('--content <text>', 'the entry to save in place of the draft')
    .addOption(targetOption())
    .addHelpText(
      'after',
      examples([
        'memdesk lost save 3f9a01c2',
        'memdesk lost save 3f9a01c2 --content "Allergic to walnuts." --target user',
      ]),
    )
    .action(
      action<{ content?: string; target?: Target }>(
        async ({ ctx, options, args: [id = ''], profile, parse, print }) => {
          const { content, target } = options;
          const input = await parse((await loadSchemas()).saveLostInput, { profile: profile(), id, content, target });
          await catchUp(ctx, input.profile);
          print(
            await (await loadSettling()).saveLost(ctx, input),
            () => 'Saved. Chats that begin from now on will have it.',
          );
        },
      ),
    );

  const marks = [
    ['dismiss', 'stop listing one', 'dismissLost', 'Dismissed.'],
    ['undismiss', 'list a dismissed one again', 'undismissLost', 'It is listed again.'],
  ] as const;
  for (const [name, description, service, done] of marks) {
    lost
      .command(`${name} <id>`)
      .description(description)
      .addHelpText('after', examples([`memdesk lost ${name} 3f9a01c2`]))
      .action(
        action(async ({ ctx, args: [id = ''], profile, parse, print }) => {
          const input = await parse((await loadSchemas()).dismissInput, { profile: profile(), id });
          await catchUp(ctx, input.profile);
          print(await (await loadSettling())[service](ctx, input), () => done);
        }),
      );
  }
}

function renderLost({ items, dismissed, truncated, problems, ...judged }: LostList, memdesk: string): string {
  const blocks = items.map(({ id, kind, times, excerpt, error, draft, target }) =>
    [
      `${paint('bold', id)}  ${KIND_WORDS[kind] ?? kind}${times > 1 ? `, ${times} times` : ''}${error ? `: ${printable(error)}` : ''}`,
      ...excerpt.map(renderEvidence),
      `  ${paint('dim', `draft for ${STORES[target].fileName}`)}\n    ${printable(draft)}\n`,
    ].join('\n'),
  );
  const lost = items.filter(isLost).length;
  const others = lost < items.length ? `, and ${plural(items.length - lost, 'declined or unanswered write')}` : '';
  return [
    ...blocks,
    `${lost === 0 ? 'No lost memories' : plural(lost, 'lost memory', 'lost memories')} listed${others}${dismissed > 0 ? `; ${dismissed} dismissed` : ''}.`,
    ...(items.length > 0 ? [`Save a draft with "${memdesk} lost save ID".`] : []),
    ...(truncated ? [`Only the newest conversations were read. Ask "${memdesk} doctor" about an older fact.`] : []),
    ...problems.map(({ message }) => `Unknown: ${printable(message)}`),
    judgeLine(judged),
  ].join('\n');
}
