import { expect, it } from 'vitest';
import { z } from 'zod';
import { invalidInput } from './invalid-input';

const refusalOf = (schema, value) => invalidInput(z.strictObject({ field: schema }).safeParse({ field: value }).error);

it.each([
  ['is missing', z.string(), undefined, { fault: 'empty' }],
  ['must not be empty', z.string().min(1), '', { fault: 'empty' }],
  ['must not be empty', z.array(z.string()).min(1), [], { fault: 'empty' }],
  ['must be text', z.string(), 3, { fault: 'malformed' }],
  ['must be a whole number', z.int(), 1.5, { fault: 'not_whole' }],
  ['must be at least 1', z.int().min(1), 0, { fault: 'too_small', limit: 1 }],
  ['must be more than 0', z.number().positive(), 0, {}],
  ['must be at most 1,000,000', z.int().max(1e6), 2e6, { fault: 'too_big', limit: 1e6 }],
  ['must be at most 2 characters', z.string().max(2), 'abc', { fault: 'too_long', limit: 2 }],
  ['must be one of: memory, user', z.enum(['memory', 'user']), 'notes', {}],
  ['unknown field "extra"', z.strictObject({}), { extra: 1 }, {}],
  [
    'is too dull',
    z.string().refine(() => false, { error: 'is too dull', params: { fault: 'dull' } }),
    '',
    { fault: 'dull' },
  ],
])('says that a field %s', (message, schema, value, details) => {
  const refusal = refusalOf(schema, value);
  expect(refusal.message).toBe(`field: ${message}`);
  expect(refusal.details).toEqual({ field: 'field', ...details });
});
