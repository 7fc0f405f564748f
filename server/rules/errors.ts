import { ERROR_STATUS, type Status } from './error-codes';

export { ERROR_STATUS };
export type ErrorCode = keyof typeof ERROR_STATUS;
export type ErrorDetails = Record<string, string | number | boolean | string[] | undefined>;
export type DetailsOf<Code extends ErrorCode> =
  (typeof ERROR_STATUS)[Code] extends Status<infer Details> ? Details : unknown;
/** A code's details as a last argument, which may be left out when none of them is required. */
type DetailsArgument<Code extends ErrorCode> =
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

/** For a read whose failure only means that there is nothing to tell. Never for a file that is about to be written. */
export function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
