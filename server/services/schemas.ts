import { z } from 'zod';
import { ERROR_STATUS, type ErrorCode } from '@/server/rules/errors';
import { TARGETS } from '@/server/rules/targets';
import { invalidInput } from './invalid-input';

// Schemas live apart from their services, which import only the types, so that a quick command never loads zod.

export const profileName = z.string().min(1).max(200).describe('A profile name, such as "default".');
export const target = z.enum(TARGETS).describe('"memory" is MEMORY.md and "user" is USER.md.');
export const timestamp = z.string().meta({ format: 'date-time' });
export const profileInput = z.object({ profile: profileName });
export const storeInput = z.object({ profile: profileName, target });

export const problem = z
  .object({
    code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]),
    message: z.string(),
    details: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]).optional()),
  })
  .meta({ id: 'Problem' });

export type ProfileInput = z.infer<typeof profileInput>;
export type StoreInput = z.infer<typeof storeInput>;

/** Checks input that did not come through the API, as the API would. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw invalidInput(result.error);
}

/** Fields that the API documents but lets through, for a service that words its own refusals for a model. */
export function documentedOnly(shape: Record<string, z.ZodType>): Record<string, z.ZodOptional<z.ZodUnknown>> {
  const fields = Object.entries(shape).map(([name, schema]) => {
    const { $schema, ...documentation } = z.toJSONSchema(schema, { io: 'input' });
    return [name, z.unknown().optional().meta(documentation)] as const;
  });
  return Object.fromEntries(fields);
}
