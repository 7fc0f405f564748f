import type { refusalErrors } from '../error-codes/core';
import { AppError, type ErrorDetails } from '../errors';

export type RefusalCode = keyof typeof refusalErrors;

/** The keys that Hermes adds to a failed tool result, so that a model can correct itself. */
export interface RefusalHints {
  usage?: string;
  current_entries?: string[];
  closest_entries?: string[];
  matches?: string[];
}

/** A write that the rules turn down. Tool routes answer it as a result; elsewhere it is an ordinary error. */
export class Refusal extends AppError {
  constructor(
    override readonly code: RefusalCode,
    message: string,
    readonly hints: RefusalHints = {},
    details: ErrorDetails = {},
  ) {
    super(code, message, { ...details, ...hints });
  }
}
