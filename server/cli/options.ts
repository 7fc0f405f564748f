import { InvalidArgumentError, Option } from 'commander';
import { TARGETS } from '@/server/rules/targets';
import { parseWholeNumber } from '@/server/rules/text';

export const DEFAULT_PORT = 4747;

export function targetOption(description = 'memory for MEMORY.md, user for USER.md'): Option {
  return new Option('-t, --target <target>', description).choices(TARGETS);
}

export function wholeNumber(value: string): number {
  const number = parseWholeNumber(value);
  if (number === undefined) throw new InvalidArgumentError('It must be a whole number.');
  return number;
}

export function parsePort(value: string): number {
  const port = wholeNumber(value);
  if (port > 65_535) throw new InvalidArgumentError('It must be between 0 and 65535.');
  return port;
}
