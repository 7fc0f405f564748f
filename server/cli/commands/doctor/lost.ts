import { isLost } from '@/server/rules/doctor/verdicts';
import { OUTCOME_WORDS } from '@/server/rules/sessions/memory-call';
import { STORES, type Target } from '@/server/rules/targets';
import type { Context } from '@/server/services/context';
import type { LostList } from '@/server/services/doctor/schemas';
import { command, type Command } from '../../command';
import { judgeLine, lines, note, paint, plural, printable } from '../../format';
import { renderEvidence } from './render';

const KIND_WORDS: Record<string, string> = { declined: OUTCOME_WORDS.declined, no_result: OUTCOME_WORDS.unknown };

const schemas = () => import('@/server/services/doctor/schemas');
const loadSettling = () => import('@/server/services/doctor/settle-lost');

/** Brings the search index up to date. If that fails, the checks that need it say so themselves. */
export async function catchUp(ctx: Context, profile: string): Promise<void> {
  const { updateIndex } = await import('@/server/services/sessions/update-index');
  const notice = setTimeout(() => note('Indexing conversations…'), 2000);
  await updateIndex(ctx, { profile }).catch(() => undefined);
  clearTimeout(notice);
}

export function registerLost(program: Command): void {
  const lost = command(program, 'lost', 'facts that the agent claimed or tried to save, and that are nowhere').examples(
    'lost',
    'lost save 3f9a01c2',
    'lost dismiss 3f9a01c2',
  );

  command(lost, 'list', 'list them, newest first', { isDefault: true })
    .option('--dismissed', 'list the dismissed ones instead')
    .examples('list --dismissed')
    .run<{ dismissed?: boolean }>(async ({ ctx, options: { dismissed = false }, profile, print }) => {
      const { listLost } = await import('@/server/services/doctor/list-lost');
      await catchUp(ctx, profile);
      print(await listLost(ctx, { profile, dismissed }), renderLost);
    });

  command(lost, 'save <id>', 'save one as an entry')
    .option('--content <text>', 'the entry to save in place of the draft')
    .targetWithoutDefault()
    .examples('save 3f9a01c2', 'save 3f9a01c2 --content "Allergic to walnuts." --target user')
    .run<{ content?: string; target?: Target }>(async ({ ctx, options, profile, parse, print }, id: string) => {
      const input = await parse((await schemas()).saveLostInput, { ...options, profile, id });
      await catchUp(ctx, profile);
      const { saveLost } = await loadSettling();
      print(await saveLost(ctx, input), () => 'Saved. Chats that begin from now on will have it.');
    });

  const marks = [
    ['dismiss', 'stop listing one', 'dismissLost', 'Dismissed.'],
    ['undismiss', 'list a dismissed one again', 'undismissLost', 'It is listed again.'],
  ] as const;
  for (const [name, description, service, done] of marks) {
    command(lost, `${name} <id>`, description)
      .examples(`${name} 3f9a01c2`)
      .run(async ({ ctx, profile, parse, print }, id: string) => {
        const input = await parse((await schemas()).dismissInput, { profile, id });
        await catchUp(ctx, profile);
        print(await (await loadSettling())[service](ctx, input), () => done);
      });
  }
}

function renderLost({ items, dismissed, truncated, problems, ...judged }: LostList, memdesk: string): string {
  const blocks = items.map(({ id, kind, times, excerpt, error, draft, target }) =>
    lines(
      `${paint('bold', id)}  ${KIND_WORDS[kind] ?? kind}${times > 1 ? `, ${times} times` : ''}${error ? `: ${printable(error)}` : ''}`,
      excerpt.map(renderEvidence),
      `  ${paint('dim', `draft for ${STORES[target].fileName}`)}\n    ${printable(draft)}\n`,
    ),
  );
  const lost = items.filter(isLost).length;
  const others = lost < items.length ? `, and ${plural(items.length - lost, 'declined or unanswered write')}` : '';
  return lines(
    blocks,
    `${lost === 0 ? 'No lost memories' : plural(lost, 'lost memory', 'lost memories')} listed${others}${dismissed > 0 ? `; ${dismissed} dismissed` : ''}.`,
    items.length > 0 && `Save a draft with "${memdesk} lost save ID".`,
    truncated && `Only the newest conversations were read. Ask "${memdesk} doctor" about an older fact.`,
    problems.map(({ message }) => `Unknown: ${printable(message)}`),
    judgeLine(judged),
  );
}
