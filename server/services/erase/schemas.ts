import { z } from 'zod';
import { MIN_ERASE_CHARS } from '@/server/rules/limits';
import { cleanEntry } from '@/server/rules/memory/entries';
import { countChars } from '@/server/rules/text';

export const eraseInput = z.object({
  text: z
    .string()
    .max(65_536)
    .overwrite(cleanEntry)
    .refine((text) => countChars(text) >= MIN_ERASE_CHARS, `must be at least ${MIN_ERASE_CHARS} characters`)
    .refine((text) => !text.split('\n').includes('§'), 'must not span entries'),
  dryRun: z.boolean().default(false),
});

export const eraseReport = z.object({
  erased: z.number().describe('How many of our records held the text.'),
  holders: z.array(z.object({ kind: z.string(), profile: z.string(), location: z.string() })),
});

export type EraseInput = z.infer<typeof eraseInput>;
export type EraseReport = z.infer<typeof eraseReport>;
