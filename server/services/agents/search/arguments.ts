import { AppError } from '@/server/rules/errors';
import { startsWithRealDay } from '@/server/rules/sessions/calendar';
import { isRecord, truncate } from '@/server/rules/text';
import { parseInput } from '../../schemas';
import { searchArguments, type SearchArguments } from './schemas';

const NUMBERS = ['limit', 'window', 'around_message_id'];
const CHOICES = ['sort', 'detail'];
const UNIT_HOURS = { h: 1, d: 24, w: 168 };
const ROLES = ['user', 'assistant', 'tool'] as const;

/** Models send null or "" for what they leave out, and numbers in quotes. None of that is worth a retry. */
export function parseSearchArguments(input: unknown): SearchArguments {
  if (!isRecord(input)) throw invalid('The arguments must be a JSON object, such as {"query": "…"}.');
  const given = Object.entries(input).filter(
    ([, value]) => value !== null && !(typeof value === 'string' && !value.trim()),
  );
  const tidied = given.map(([name, value]) => {
    if (typeof value !== 'string') return [name, value];
    if (NUMBERS.includes(name) && /^\s*-?\d+\s*$/.test(value)) return [name, Number(value)];
    return [name, CHOICES.includes(name) ? value.trim().toLowerCase() : value.trim()];
  });
  return parseInput(searchArguments, Object.fromEntries(tidied));
}

export function clamp(value: number | undefined, fallback: number, max: number): number {
  return Math.min(max, Math.max(1, Math.trunc(value ?? fallback)));
}

/** An ISO date, in UTC unless it names a zone, or an age such as 7d. */
export function parseBound(name: string, value: string | undefined, now: Date): string | undefined {
  if (value === undefined) return undefined;
  const [, amount, unit] = /^(\d{1,4})\s*([hdw])$/.exec(value.toLowerCase()) ?? [];
  if (unit) return new Date(now.getTime() - Number(amount) * UNIT_HOURS[unit as 'h'] * 3_600_000).toISOString();
  const [, day, time = '00:00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+)(Z|[+-]\d\d:?\d\d)?)?$/.exec(value) ?? [];
  const date = new Date(`${day}T${time}${zone}`);
  if (startsWithRealDay(value) && day && !Number.isNaN(date.getTime())) return date.toISOString();
  throw invalid(
    `${name}: '${truncate(value, 40)}' is not a time. Use an ISO date such as 2026-03-01, or 24h, 7d or 2w.`,
  );
}

/** A `memory` call is part of the assistant's turn, but the index gives it a role of its own. */
export function parseRoles(filter = 'user,assistant'): ((typeof ROLES)[number] | 'memory')[] {
  const names = new Set(filter.toLowerCase().match(/[^\s,]+/g));
  const roles = ROLES.filter((role) => names.has(role));
  if (roles.length === 0 || roles.length < names.size) {
    throw invalid(`role_filter: use one or more of ${ROLES.join(', ')}, with commas between.`);
  }
  return roles.includes('assistant') ? [...roles, 'memory'] : roles;
}

function invalid(message: string): AppError {
  return new AppError('invalid_input', message);
}
