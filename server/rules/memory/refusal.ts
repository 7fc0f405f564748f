import type { refusalErrors } from '../error-codes/memory';
import { AppError, type DetailsArgument } from '../errors';

export type RefusalCode = keyof typeof refusalErrors;

/** The keys that Hermes adds to a failed tool result, so that a model can correct itself. */
export interface RefusalHints {
  usage?: string;
  current_entries?: string[];
  closest_entries?: string[];
  matches?: string[];
}

/** A write that the rules turn down. Tool routes answer it as a result; elsewhere it is an ordinary error. */
export class Refusal<Code extends RefusalCode = RefusalCode> extends AppError<Code> {
  constructor(
    code: Code,
    message: string,
    readonly hints: RefusalHints = {},
    ...[details]: DetailsArgument<Code>
  ) {
    super(code, message, ...([{ ...details, ...hints }] as unknown as DetailsArgument<Code>));
  }
}

export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Refusal;
}
