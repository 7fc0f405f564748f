import { pathOf } from '@/server/hermes/skill-files';
import { skillsPath } from '@/server/hermes/skills';
import type { Feature } from '../feature';
import { eraseFromSkillTexts, findInSkills } from './erase-texts';
import { observeSkills, soulFile, watchedPaths } from './observe-skills';

const SWEEP_MS = 15_000;

export const skillsFeature: Feature = {
  erase: eraseFromSkillTexts,
  findHolders: findInSkills,
  watches: [
    // Hermes notes each change of a skill in a file at the top of this folder, so its own writes show at once.
    {
      topic: 'skills',
      paths: (_ctx, profile) => [skillsPath(profile), pathOf(soulFile(profile))],
      onChange: (ctx, profile) => observeSkills(ctx, profile),
    },
    {
      topic: 'skills',
      everyMs: SWEEP_MS,
      paths: watchedPaths,
      onChange: (ctx, profile) => observeSkills(ctx, profile),
    },
  ],
};
