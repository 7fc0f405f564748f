import { agentsErrors } from './error-codes/agents';
import { coreErrors, refusalErrors } from './error-codes/core';
import { doctorErrors } from './error-codes/doctor';
import { pendingErrors } from './error-codes/pending';
import { providersErrors } from './error-codes/providers';
import { sessionsErrors } from './error-codes/sessions';
import { updateErrors } from './error-codes/install';

export const ERROR_STATUS = {
  ...coreErrors,
  ...refusalErrors,
  ...pendingErrors,
  ...sessionsErrors,
  ...updateErrors,
  ...doctorErrors,
  ...agentsErrors,
  ...providersErrors,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;
export type ErrorDetails = Record<string, string | number | boolean | string[] | undefined>;

/** An error as every transport sends it. */
export interface Problem {
  code: ErrorCode;
  message: string;
  details: ErrorDetails;
}

/** The message is English and says what to do. Other languages are built from `code` and `details`. */
export class AppError extends Error {
  override readonly name = 'AppError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message);
  }
}

export function toProblem(error: unknown): Problem {
  if (error instanceof AppError) return { code: error.code, message: error.message, details: error.details };
  return { code: 'internal', message: error instanceof Error ? error.message : String(error), details: {} };
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is AppError {
  return error instanceof AppError && codes.includes(error.code);
}

export function fromProblem({ code, message, details }: Problem): AppError {
  return new AppError(code, message, details);
}
