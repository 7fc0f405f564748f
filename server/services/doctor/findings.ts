import type { CheckId, CheckStatus, Verdict } from '@/server/rules/doctor/verdicts';
import { sayFinding, type FindingCode, type Values } from '@/server/rules/doctor/wording';
import { toProblem, type Problem } from '@/server/rules/errors';
import type { Check, Evidence, Fix } from './schemas';

const MAX_EVIDENCE = 5;

/** What one check saw, and the verdict that it argues for, if any. */
export interface Finding {
  status: CheckStatus;
  code: FindingCode;
  values?: Values;
  problem?: Problem;
  evidence?: Evidence[];
  verdict?: Verdict;
  fix?: Fix;
}

export function unknown(problem: Problem): Finding {
  return { status: 'unknown', code: 'unknown', values: { reason: problem.message }, problem };
}

/** A check that fails says why, and does not stop the others. */
export async function attempt<Result>(look: () => Result | Promise<Result>): Promise<Result | Finding> {
  try {
    return await look();
  } catch (error) {
    return unknown(toProblem(error));
  }
}

export function toCheck(id: CheckId, { status, code, values = {}, problem, evidence = [], fix }: Finding): Check {
  const message = sayFinding(code, values);
  return { id, status, message, code, values, problem, evidence: evidence.slice(0, MAX_EVIDENCE), fix };
}
