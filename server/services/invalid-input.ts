import { z } from 'zod';
import { AppError, type ErrorDetails } from '@/server/rules/errors';

const MOST_ISSUES = 5;
const MISSING = 'is missing';

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};
const UNITS: Record<string, string> = { string: ' characters', array: ' items' };

// Replaces zod's wording, which is for programmers. A schema's own message still wins.
z.config({ customError: plainWording });

function plainWording(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? MISSING : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case 'too_small':
      if (isEmptiness(issue)) return 'must not be empty';
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${sizeOf(issue.minimum, issue.origin)}`;
    case 'too_big':
      return `must be ${issue.inclusive ? 'at most' : 'less than'} ${sizeOf(issue.maximum, issue.origin)}`;
    case 'invalid_value':
      return `must be one of: ${issue.values.map(String).join(', ')}`;
    case 'unrecognized_keys':
      return `unknown field ${issue.keys.map((key) => `"${key}"`).join(', ')}`;
    default:
      return undefined;
  }
}

function isEmptiness({ origin, minimum }: { origin: string; minimum: number | bigint }): boolean {
  return origin in UNITS && minimum === 1;
}

function sizeOf(bound: number | bigint, origin: string): string {
  return bound.toLocaleString('en-US') + (UNITS[origin] ?? '');
}

/** The details are those of the first issue, so that the page can say it in its own language. */
export function invalidInput({ issues }: z.ZodError): AppError {
  const causes = issues
    .slice(0, MOST_ISSUES)
    .map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message));
  const [first] = issues;
  return new AppError('invalid_input', causes.join('; '), first && { field: first.path.join('.'), ...faultOf(first) });
}

/** A refinement names its fault in `params`. */
function faultOf(issue: z.core.$ZodIssue): ErrorDetails {
  switch (issue.code) {
    case 'invalid_type':
      return { fault: issue.message === MISSING ? 'empty' : issue.expected === 'int' ? 'not_whole' : 'malformed' };
    case 'too_small':
      if (isEmptiness(issue)) return { fault: 'empty' };
      if (issue.origin === 'string') return { fault: 'too_short', limit: Number(issue.minimum) };
      return issue.inclusive ? { fault: 'too_small', limit: Number(issue.minimum) } : {};
    case 'too_big':
      return { fault: issue.origin === 'string' ? 'too_long' : 'too_big', limit: Number(issue.maximum) };
    case 'invalid_format':
      return { fault: 'malformed' };
    case 'custom':
      return issue.params ?? {};
    default:
      return {};
  }
}
