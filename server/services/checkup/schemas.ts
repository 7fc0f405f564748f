import { z } from 'zod';
import { FINDING_KINDS } from '@/server/rules/checkup/finding';
import { judged } from '../meaning/schemas';
import { problem, profileInput, target } from '../schemas';

const finding = z
  .object({
    id: z.string(),
    kind: z.enum(FINDING_KINDS),
    reason: z.string(),
    entries: z
      .array(
        z.object({ target, text: z.string(), clause: z.string().optional().describe('The part that it is about.') }),
      )
      .describe('Of a duplicate, the entry that can go comes first. Of a contradiction, the older.'),
    newerBy: z
      .enum(['history', 'position'])
      .optional()
      .describe('How the second entry is known to be newer. By position, it is a guess.'),
    frees: z.number().describe('Characters that the first fix would free.'),
    fixes: z.array(
      z.object({
        action: z.enum(['remove', 'rewrite', 'move']),
        target,
        before: z.string(),
        after: z.string().optional(),
        frees: z.number(),
      }),
    ),
  })
  .meta({ id: 'Finding' });

export const findings = z.object({
  ...judged,
  findings: z.array(finding),
  unsure: z.array(finding).describe('Guesses that are worth a look.'),
});

export const checkup = findings.extend({
  kept: z.array(finding).describe('Those that the owner chose to keep.'),
  problems: z.array(problem).describe('Why a memory file was left out.'),
});

export const findingInput = profileInput.extend({ id: z.string().min(1).max(255) });
export const fixFindingInput = findingInput.extend({
  fix: z.number().int().min(0).default(0).describe('Which of its `fixes`.'),
});
export const keepFindingInput = findingInput.extend({
  keep: z.boolean().default(true).describe('False lists it again.'),
});
export const fixedFinding = z.object({
  id: z.string(),
  fix: finding.shape.fixes.element,
  revision: z.number().optional().describe('Undoes it.'),
});
export const keptFinding = z.object({ id: z.string(), keep: z.boolean() });

export type FindingView = z.infer<typeof finding>;
export type Findings = z.infer<typeof findings>;
export type Checkup = z.infer<typeof checkup>;
export type FindingInput = z.infer<typeof findingInput>;
export type FixFindingInput = z.infer<typeof fixFindingInput>;
export type KeepFindingInput = z.infer<typeof keepFindingInput>;
export type FixedFinding = z.infer<typeof fixedFinding>;
