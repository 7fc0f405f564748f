import type { RefusalCode } from '../error-codes';
import { AppError } from '../errors';

/** A write that the rules turn down. Tool routes answer it as a result; elsewhere it is an ordinary error. */
export class Refusal<Code extends RefusalCode = RefusalCode> extends AppError<Code> {}

export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Refusal;
}
