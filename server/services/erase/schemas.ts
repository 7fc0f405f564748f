import { z } from 'zod';
import { ERASE_PLACES, type ErasePlace } from '@/server/rules/erase';
import { MIN_ERASE_CHARS } from '@/server/rules/limits';
import { cleanEntry } from '@/server/rules/memory/entries';
import { countChars } from '@/server/rules/text';
import { ERASED_MARK } from '@/server/storage/erasures';
import { problem, target } from '../schemas';

export const eraseInput = z.object({
  text: z
    .string()
    .max(65_536)
    .overwrite(cleanEntry)
    .refine((text) => countChars(text) >= MIN_ERASE_CHARS, `must be at least ${MIN_ERASE_CHARS} characters`)
    .refine((text) => !text.split('\n').includes('§'), 'must not span entries')
    .refine((text) => !ERASED_MARK.includes(text), `must not be a part of "${ERASED_MARK}"`),
  dryRun: z.boolean().default(false),
  fromMemory: z
    .boolean()
    .default(false)
    .describe('Also take it out of the live MEMORY.md and USER.md of every profile.'),
});

export const eraseReport = z.object({
  erased: z.number().describe('How many of our records held the text.'),
  changes: z.array(
    z.object({
      place: z.enum(Object.keys(ERASE_PLACES) as ErasePlace[]),
      count: z.number(),
      examples: z.array(z.object({ location: z.string().optional(), text: z.string().optional() })),
    }),
  ),
  left: z.array(z.string()).describe('Our copies in which it stays, as part of an id, a name or a setting.'),
  entries: z
    .array(
      z.object({
        profile: z.string(),
        target,
        after: z.string().optional().describe('The entry without the text. Absent if nothing is left.'),
        done: z.boolean(),
        problem: problem.optional(),
      }),
    )
    .describe('The live entries that hold it, or held it until now.'),
  suggestions: z.array(z.string()).describe('In a dry run, the parts of the text that look like the secret itself.'),
  holders: z.array(z.object({ kind: z.string(), profile: z.string(), location: z.string() })),
});

export type EraseInput = z.infer<typeof eraseInput>;
export type EraseReport = z.infer<typeof eraseReport>;
