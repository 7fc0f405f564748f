import type { Profile } from '@/server/hermes/profiles';
import { opensTurn, type TurnMessage } from '@/server/rules/doctor/turn';
import type { CheckId, CheckStatus, Verdict } from '@/server/rules/doctor/verdicts';
import { sayFinding, type FindingCode, type Values } from '@/server/rules/doctor/wording';
import { toProblem, type Problem } from '@/server/rules/errors';
import { truncate } from '@/server/rules/text';
import type { Conversation } from '../sessions/schemas';
import type { Check, Evidence, Fix } from './schemas';
import type { PlacedTurn, PlacedWrite } from './turns';

const MAX_EVIDENCE = 5;
const EXCERPT_CHARS = 400;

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

/** Texts from a profile, as evidence. Whatever else the items carry is left behind. */
export function show(kind: Evidence['kind'], { name }: Profile, items: Omit<Evidence, 'kind' | 'profile'>[]) {
  return items.map(({ id, label, path, text, target, at, clause }): Evidence => {
    return { kind, profile: name, id, label, path, text, target, at, clause };
  });
}

export function linkTo({ sessionId, title, source, model }: Conversation, message?: TurnMessage): Evidence['message'] {
  const known = { title: title ?? undefined, source: source ?? undefined, model: model ?? undefined };
  return { sessionId, messageId: message?.id, ...known };
}

export function quote(kind: Evidence['kind'], { conversation }: PlacedTurn, message: TurnMessage, said = message.text) {
  const [text, at] = [truncate(said, EXCERPT_CHARS), message.at ?? undefined];
  return { kind, profile: conversation.profile, text, at, message: linkTo(conversation, message) };
}

export function quoteCall({ turn, message, text }: PlacedWrite): Evidence {
  return quote('call', turn, message, text);
}

/** What the user said, and the claim if there is one. */
export function quoteExchange(turn: PlacedTurn): Evidence[] {
  const { opening, claim } = turn;
  const asked = opensTurn(opening) ? [quote('user', turn, opening)] : [];
  return claim ? [...asked, quote('assistant', turn, claim.message, claim.sentence)] : asked;
}
