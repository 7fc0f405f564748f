import { z } from 'zod';
import { profileInput, timestamp } from '../schemas';

const MAX_SOUL_CHARS = 500_000;

export const fileDiff = z
  .object({
    skill: z.string().describe('The name of its skill, or "SOUL.md".'),
    file: z.string(),
    change: z.enum(['added', 'changed', 'removed']),
    isText: z.boolean().describe('If not, there are no hunks.'),
    hunks: z.array(
      z.object({
        oldStart: z.number(),
        newStart: z.number(),
        lines: z.array(z.string()).describe('Each begins with " ", "-" or "+".'),
      }),
    ),
  })
  .meta({ id: 'SkillFileDiff' });

export const writeIndex = z.number().int().min(0).default(0).describe("Which of the record's skill writes.");
const base = z.string().max(100).describe('Stands for the text that the file had when it was read.');

export const skillEdit = z.object({
  index: writeIndex,
  text: z.string().describe('The whole file, saved in place of what that write would make of it.'),
  base: base.optional(),
});

export const skillDraft = z.object({
  skill: z.string(),
  file: z.string(),
  current: z.string(),
  text: z.string().describe('The file as the write would leave it. As it is, if the write no longer fits.'),
  base,
});

const changeId = z.number().int().positive();

const skillChange = z
  .object({
    id: z.number(),
    at: timestamp,
    actor: z.object({ kind: z.enum(['owner', 'outside']) }),
    cause: z.string().describe('"outside", "approval", "edit", "make_room" or "undo".'),
    proposedBy: z.string().optional().describe('For an approval, the origin of the staged write.'),
    undone: z.boolean(),
    files: z.array(fileDiff),
  })
  .meta({ id: 'SkillChange' });

export const skillHistoryInput = profileInput.extend({
  of: z.enum(['all', 'skills', 'soul']).default('all'),
  skill: z.string().min(1).max(255).optional().describe("Only this skill's changes."),
  limit: z.number().int().min(1).max(200).default(20),
  cursor: changeId.optional().describe('Only changes older than this one.'),
});

export const skillHistory = z.object({
  changes: z.array(skillChange),
  nextCursor: z.number().optional(),
  skills: z.array(z.string()).describe('Every skill that has a recorded change.'),
});

export const undoSkillInput = profileInput.extend({
  id: changeId,
  force: z.boolean().default(false).describe('Where a file has changed in the same place since, put it back whole.'),
});

export const skillWritten = z.object({
  change: z.number().optional().describe('The id to undo it by. Absent when the files were already so.'),
  files: z.array(fileDiff),
});

export const soul = z.object({
  path: z.string(),
  text: z.string(),
  base,
  isUtf8: z.boolean().describe('If not, Hermes ignores the file, and this is its likeliest reading.'),
  limit: z.number().describe('Hermes may cut the middle out of a longer text.'),
});

export const saveSoulInput = profileInput.extend({
  text: z
    .string()
    .max(MAX_SOUL_CHARS)
    .refine((text) => !/\p{Cs}/u.test(text), 'holds half of a character'),
  base: base.optional(),
});

export const promptParts = z.object({
  parts: z.array(
    z.object({
      part: z.enum(['soul', 'memory', 'user', 'skills']),
      text: z.string(),
      chars: z.number(),
      tokens: z.number().describe('A rough guess: each model counts differently.'),
      note: z.enum(['off', 'unreadable', 'blocked', 'long']).optional(),
    }),
  ),
  skillCount: z.number(),
});

export type SkillHistoryInput = z.infer<typeof skillHistoryInput>;
export type SkillHistory = z.infer<typeof skillHistory>;
export type UndoSkillInput = z.infer<typeof undoSkillInput>;
export type SkillWritten = z.infer<typeof skillWritten>;
export type Soul = z.infer<typeof soul>;
export type SaveSoulInput = z.infer<typeof saveSoulInput>;
export type PromptParts = z.infer<typeof promptParts>;
export type FileDiff = z.infer<typeof fileDiff>;
export type SkillEdit = z.infer<typeof skillEdit>;
export type SkillDraft = z.infer<typeof skillDraft>;
