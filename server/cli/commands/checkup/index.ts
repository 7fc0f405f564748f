import type { Command } from 'commander';
import { examples } from '../../help';
import { action } from '../../invocation';
import { wholeNumber } from '../../options';
import { commandPrefix } from '../../suggest';
import { renderCheckup, renderFix } from './render';

const loadSchemas = () => import('@/server/services/checkup/schemas');
const loadSettling = () => import('@/server/services/checkup/settle-finding');

export function registerCheckup(program: Command): void {
  const checkup = program
    .command('checkup')
    .description('find entries that are repeated, disputed, out of date, misfiled or secret')
    .addHelpText(
      'after',
      examples(['memdesk checkup', 'memdesk checkup fix 3f9a01c2', 'memdesk checkup keep 3f9a01c2']),
    );

  checkup
    .command('list', { isDefault: true })
    .description('list the findings; changes nothing')
    .option('--kept', 'list those that you chose to keep instead')
    .addHelpText('after', examples(['memdesk checkup list --kept']))
    .action(
      action<{ kept?: boolean }>(async ({ ctx, options, profile, print }) => {
        const { runCheckup } = await import('@/server/services/checkup/run-checkup');
        print(await runCheckup(ctx, { profile: profile() }), (result) =>
          renderCheckup(result, commandPrefix(options), options.kept === true),
        );
      }),
    );

  checkup
    .command('fix <id>')
    .description("apply a finding's fix")
    .argument('[number]', 'which fix, where there are two', wholeNumber)
    .addHelpText('after', examples(['memdesk checkup fix 3f9a01c2', 'memdesk checkup fix 3f9a01c2 2']))
    .action(
      action(async ({ ctx, options, args: [id = '', number = '1'], profile, parse, print }) => {
        const input = await parse((await loadSchemas()).fixFindingInput, {
          profile: profile(),
          id,
          fix: Number(number) - 1,
        });
        print(await (await loadSettling()).fixFinding(ctx, input), ({ fix }) =>
          [...renderFix(fix), `Done. To take it back: ${commandPrefix(options)} memory undo`].join('\n'),
        );
      }),
    );

  checkup
    .command('keep <id>')
    .description('leave the entries as they are, and stop listing the finding')
    .option('--undo', 'list it again')
    .addHelpText('after', examples(['memdesk checkup keep 3f9a01c2']))
    .action(
      action<{ undo?: boolean }>(async ({ ctx, options, args: [id = ''], profile, parse, print }) => {
        const input = await parse((await loadSchemas()).keepFindingInput, {
          profile: profile(),
          id,
          keep: !options.undo,
        });
        print(await (await loadSettling()).keepFinding(ctx, input), ({ keep }) =>
          keep ? 'Kept.' : 'It is listed again.',
        );
      }),
    );
}
