import { command, wholeNumber, type Command } from '../../command';
import { lines } from '../../format';
import { renderCheckup, renderFix } from './render';

const schemas = () => import('@/server/services/checkup/schemas');
const loadSettling = () => import('@/server/services/checkup/settle-finding');

export function registerCheckup(program: Command): void {
  const checkup = command(
    program,
    'checkup',
    'find entries that are repeated, disputed, out of date, misfiled or secret',
  ).examples('checkup', 'checkup fix 3f9a01c2', 'checkup keep 3f9a01c2');

  command(checkup, 'list', 'list the findings; changes nothing', { isDefault: true })
    .option('--kept', 'list those that you chose to keep instead')
    .examples('list --kept')
    .run<{ kept?: boolean }>(async ({ ctx, options, profile, print }) => {
      const { runCheckup } = await import('@/server/services/checkup/run-checkup');
      print(await runCheckup(ctx, { profile }), (result, memdesk) => renderCheckup(result, memdesk, options.kept));
    });

  command(checkup, 'fix <id>', "apply a finding's fix")
    .argument('[number]', 'which fix, where there are two', wholeNumber)
    .examples('fix 3f9a01c2', 'fix 3f9a01c2 2')
    .run(async ({ ctx, profile, memdesk, parse, print }, id: string, number: number = 1) => {
      const input = await parse((await schemas()).fixFindingInput, { profile, id, fix: number - 1 });
      print(await (await loadSettling()).fixFinding(ctx, input), ({ fix }) =>
        lines(renderFix(fix), `Done. To take it back: ${memdesk} memory undo`),
      );
    });

  command(checkup, 'keep <id>', 'leave the entries as they are, and stop listing the finding')
    .option('--undo', 'list it again')
    .examples('keep 3f9a01c2')
    .run<{ undo?: boolean }>(async ({ ctx, options, profile, parse, print }, id: string) => {
      const input = await parse((await schemas()).keepFindingInput, { profile, id, keep: !options.undo });
      const { keepFinding } = await loadSettling();
      print(await keepFinding(ctx, input), ({ keep }) => (keep ? 'Kept.' : 'It is listed again.'));
    });
}
