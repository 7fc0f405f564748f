import { profileInput } from '@/server/services/schemas';
import { listSkillHistory } from '@/server/services/skills/list-history';
import { readPrompt } from '@/server/services/skills/read-prompt';
import * as schemas from '@/server/services/skills/schemas';
import { readSoul, saveSoul } from '@/server/services/skills/soul';
import { undoSkillChange } from '@/server/services/skills/undo-change';
import { ownerProcedure, rest, router } from '../trpc';

export const skillsRouter = router({
  history: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/skill-history', 'List the changes to skills and SOUL.md, newest first'))
    .input(schemas.skillHistoryInput)
    .output(schemas.skillHistory)
    .query(({ ctx, input }) => listSkillHistory(ctx, input)),

  undo: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/skill-history/{id}/undo', 'Undo one change to a skill or SOUL.md'))
    .input(schemas.undoSkillInput)
    .output(schemas.skillWritten)
    .mutation(({ ctx, input }) => undoSkillChange(ctx, input)),

  soul: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/soul', 'Read SOUL.md'))
    .input(profileInput)
    .output(schemas.soul)
    .query(({ ctx, input }) => readSoul(ctx, input)),

  saveSoul: ownerProcedure
    .meta(rest('POST', '/profiles/{profile}/soul', 'Replace SOUL.md'))
    .input(schemas.saveSoulInput)
    .output(schemas.skillWritten)
    .mutation(({ ctx, input }) => saveSoul(ctx, input)),

  prompt: ownerProcedure
    .meta(rest('GET', '/profiles/{profile}/prompt', 'Read what SOUL.md, the skills and both stores add to the prompt'))
    .input(profileInput)
    .output(schemas.promptParts)
    .query(({ ctx, input }) => readPrompt(ctx, input)),
});
