import type { Target } from '@/server/rules/targets';
import { command, wrongUsage, type Command } from '../../command';
import { textArgument } from '../../input';
import { registerRoom } from '../checkup/room';
import { catchUp, registerLost } from './lost';
import { renderDiagnosis, renderFixed, renderHealth } from './render';

interface DoctorOptions {
  askProvider?: boolean;
  fix?: boolean;
  content?: string;
  target?: Target;
  replaces?: string;
}

export function registerDoctor(program: Command): void {
  command(program, 'doctor', 'find out why the agent forgot a fact; with no fact, check the health of its memory')
    .argument('[fact...]', 'in your own words, in English or Chinese; "-" reads it from standard input')
    .option('--ask-provider', 'also send the fact to the active memory provider')
    .option('--fix', 'apply the fix for the verdict')
    .option('--content <text>', 'with --fix, the entry to save in place of the draft')
    .option('--replaces <entry>', 'with --fix, the whole text of an entry that the new one replaces')
    .targetWithoutDefault('with --fix, the store to save to')
    .examples('doctor', 'doctor "the wiki runs on port 8090"', 'doctor 车险到期 --fix --content "车险每年三月到期。"')
    .run<DoctorOptions>(async ({ ctx, options, profile, parse, print }, words: string[]) => {
      const { askProvider, fix, content, target, replaces } = options;
      if (!fix && (content ?? target ?? replaces) !== undefined)
        throw wrongUsage('--content, --replaces and --target go with --fix.');
      if (words.length === 0 && !fix && !askProvider) {
        const { checkHealth } = await import('@/server/services/doctor/check-health');
        return print(await checkHealth(ctx, { profile }), renderHealth);
      }
      const { fixInput } = await import('@/server/services/doctor/schemas');
      const fact = await textArgument(words.join(' '));
      const input = await parse(fixInput, { profile, fact, askProvider, content, target, replaces });
      await catchUp(ctx, profile);
      if (fix) {
        const { applyFix } = await import('@/server/services/doctor/apply-fix');
        return print(await applyFix(ctx, input), renderFixed);
      }
      const { diagnose } = await import('@/server/services/doctor/diagnose');
      print(await diagnose(ctx, input), renderDiagnosis);
    });
  registerLost(program);
  registerRoom(program);
}
