import type { Command } from 'commander';
import { AppError } from '@/server/rules/errors';
import type { Target } from '@/server/rules/targets';
import { examples } from '../../help';
import { textArgument } from '../../input';
import { action } from '../../invocation';
import { targetOption } from '../../options';
import { catchUp, registerLost } from './lost';
import { renderDiagnosis, renderFixed, renderHealth } from './render';
import { commandPrefix } from '../../suggest';
import { registerRoom } from '../checkup/room';

interface DoctorOptions {
  askProvider?: boolean;
  fix?: boolean;
  content?: string;
  target?: Target;
  replaces?: string;
}

export function registerDoctor(program: Command): void {
  program
    .command('doctor')
    .description('find out why the agent forgot a fact; with no fact, check the health of its memory')
    .argument('[fact...]', 'in your own words, in English or Chinese; "-" reads it from standard input')
    .option('--ask-provider', 'also send the fact to the active memory provider')
    .option('--fix', 'apply the fix for the verdict')
    .option('--content <text>', 'with --fix, the entry to save in place of the draft')
    .option('--replaces <entry>', 'with --fix, the whole text of an entry that the new one replaces')
    .addOption(targetOption('with --fix, the store to save to'))
    .addHelpText(
      'after',
      examples([
        'memdesk doctor',
        'memdesk doctor "the wiki runs on port 8090"',
        'memdesk doctor 车险到期 --fix --content "车险每年三月到期。"',
      ]),
    )
    .action(
      action<DoctorOptions>(async ({ ctx, options, args, profile, parse, print }) => {
        const { askProvider, fix, content, target, replaces } = options;
        if (!fix && (content ?? target ?? replaces) !== undefined) {
          throw new AppError('invalid_input', '--content, --replaces and --target go with --fix.');
        }
        if (args.length === 0 && !fix && !askProvider) {
          const { checkHealth } = await import('@/server/services/doctor/check-health');
          return print(await checkHealth(ctx, { profile: profile() }), (health) =>
            renderHealth(health, commandPrefix(options)),
          );
        }
        const { fixInput } = await import('@/server/services/doctor/schemas');
        const fact = await textArgument(args.join(' '));
        const input = await parse(fixInput, { profile: profile(), fact, askProvider, content, target, replaces });
        await catchUp(ctx, input.profile);
        if (fix) {
          const { applyFix } = await import('@/server/services/doctor/apply-fix');
          return print(await applyFix(ctx, input), (fixed) => renderFixed(fixed, commandPrefix(options)));
        }
        const { diagnose } = await import('@/server/services/doctor/diagnose');
        print(await diagnose(ctx, input), (diagnosis) => renderDiagnosis(diagnosis, commandPrefix(options)));
      }),
    );
  registerLost(program);
  registerRoom(program);
}
