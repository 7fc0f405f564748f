import { accessErrors } from './error-codes/access';
import { agentsErrors } from './error-codes/agents';
import { checkupErrors } from './error-codes/checkup';
import { coreErrors } from './error-codes/core';
import { doctorErrors } from './error-codes/doctor';
import { installErrors } from './error-codes/install';
import { meaningErrors } from './error-codes/meaning';
import { memoryErrors, refusalErrors } from './error-codes/memory';
import { notificationsErrors } from './error-codes/notifications';
import { pendingErrors } from './error-codes/pending';
import { providersErrors } from './error-codes/providers';
import { serviceErrors } from './error-codes/service';
import { sessionsErrors } from './error-codes/sessions';
import { settingsErrors } from './error-codes/settings';
import { skillsErrors } from './error-codes/skills';
import type { Status } from './error-codes/status';

export const ERROR_STATUS = {
  ...coreErrors,
  ...memoryErrors,
  ...refusalErrors,
  ...settingsErrors,
  ...meaningErrors,
  ...checkupErrors,
  ...pendingErrors,
  ...skillsErrors,
  ...sessionsErrors,
  ...installErrors,
  ...doctorErrors,
  ...agentsErrors,
  ...providersErrors,
  ...accessErrors,
  ...serviceErrors,
  ...notificationsErrors,
};

export type ErrorCode = keyof typeof ERROR_STATUS;
export type ErrorDetails = Record<string, string | number | boolean | string[] | undefined>;
export type DetailsOf<Code extends ErrorCode> =
  (typeof ERROR_STATUS)[Code] extends Status<infer Details> ? Details : unknown;
/** A code's details as a last argument, which may be left out when none of them is required. */
export type DetailsArgument<Code extends ErrorCode> =
  Partial<DetailsOf<Code>> extends DetailsOf<Code>
    ? [details?: DetailsOf<Code> & ErrorDetails]
    : [details: DetailsOf<Code> & ErrorDetails];

/** An error as every transport sends it. */
export interface Problem {
  code: ErrorCode;
  message: string;
  details: ErrorDetails;
}

/** The message is English and says what to do. Other languages are built from `code` and `details`. */
export class AppError<Code extends ErrorCode = ErrorCode> extends Error {
  override readonly name = 'AppError';
  readonly details: ErrorDetails;

  constructor(
    readonly code: Code,
    message: string,
    ...[details]: DetailsArgument<Code>
  ) {
    super(message);
    this.details = details ?? {};
  }
}

/** For a fault that stands in a result, and is not thrown. */
export function newProblem<Code extends ErrorCode>(
  code: Code,
  message: string,
  ...[details]: DetailsArgument<Code>
): Problem {
  return { code, message, details: details ?? {} };
}

export function toProblem(error: unknown): Problem {
  if (error instanceof AppError)
    return { code: error.code as ErrorCode, message: error.message, details: error.details };
  return { code: 'internal', message: error instanceof Error ? error.message : String(error), details: {} };
}

export function hasCode<Code extends ErrorCode>(
  error: unknown,
  ...codes: Code[]
): error is AppError<Code> & { details: DetailsOf<Code> } {
  return error instanceof AppError && codes.includes(error.code as Code);
}

export function fromProblem({ code, message, details }: Problem): AppError {
  return new AppError(code, message, details);
}
