import { profileInput } from '@/server/services/schemas';
import { listSkillHistory } from '@/server/services/skills/list-history';
import { readPrompt } from '@/server/services/skills/read-prompt';
import * as schemas from '@/server/services/skills/schemas';
import { readSoul, saveSoul } from '@/server/services/skills/soul';
import { undoSkillChange } from '@/server/services/skills/undo-change';
import { call, GET, POST, router } from '../trpc';

export const skillsRouter = router({
  history: GET('/profiles/{profile}/skill-history', 'List the changes to skills and SOUL.md, newest first')
    .input(schemas.skillHistoryInput)
    .output(schemas.skillHistory)
    .query(call(listSkillHistory)),

  undo: POST('/profiles/{profile}/skill-history/{id}/undo', 'Undo one change to a skill or SOUL.md')
    .input(schemas.undoSkillInput)
    .output(schemas.skillWritten)
    .mutation(call(undoSkillChange)),

  soul: GET('/profiles/{profile}/soul', 'Read SOUL.md').input(profileInput).output(schemas.soul).query(call(readSoul)),

  saveSoul: POST('/profiles/{profile}/soul', 'Replace SOUL.md')
    .input(schemas.saveSoulInput)
    .output(schemas.skillWritten)
    .mutation(call(saveSoul)),

  prompt: GET('/profiles/{profile}/prompt', 'Read what SOUL.md, the skills and both stores add to the prompt')
    .input(profileInput)
    .output(schemas.promptParts)
    .query(call(readPrompt)),
});
