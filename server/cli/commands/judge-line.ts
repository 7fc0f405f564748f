import type { Problem } from '@/server/rules/errors';
import type { JudgeName } from '@/server/rules/meaning/judge';
import { paint, printable } from '../format';

const JUDGED_BY: Record<JudgeName, string> = {
  words: 'Judged by words alone, which miss a fact in other words. See "memdesk models".',
  local: 'Judged by the local models, which can be wrong.',
  endpoint: 'Judged by your own model, which can be wrong.',
};

export function judgeLine({ judge, judgeProblem }: { judge: JudgeName; judgeProblem?: Problem }): string {
  return judgeProblem
    ? paint('yellow', `Judged by words alone. ${printable(judgeProblem.message)}`)
    : paint('dim', JUDGED_BY[judge]);
}
