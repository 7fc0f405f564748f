import path from 'node:path';
import { listProfiles } from '@/server/hermes/profiles';
import { listSkillFiles, pathOf, readSkillFile, type SkillFile } from '@/server/hermes/skill-files';
import { listSkills, skillsPath, unlessUnreadable } from '@/server/hermes/skills';
import { decodeLeniently } from '@/server/rules/encoding';
import { normalizeNewlines } from '@/server/rules/text';
import type { Context } from '../context';
import type { Eraser } from '../eraser';
import type { Feature, Holder } from '../feature';
import { eraseFromBytes } from '../memory/history/content';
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

async function eraseFromSkillTexts(ctx: Context, eraser: Eraser): Promise<void> {
  const database = await ctx.db();
  for (const where of await database.skillText.findMany({ select: { hash: true } })) {
    const { content } = await database.skillText.findUniqueOrThrow({ where });
    const erased = eraseFromBytes(eraser, 'history', content);
    if (erased) await database.skillText.update({ where, data: { content: erased } });
  }
}

function findInSkills(ctx: Context, text: string): Holder[] {
  return listProfiles(ctx.home).flatMap((profile) => {
    const files = listSkills(profile, ctx.env).flatMap((skill) => {
      const folder = path.dirname(skill.path);
      const names = unlessUnreadable(() => listSkillFiles(folder).files) ?? [];
      return names.map((file) => ({ skill: skill.name, folder, file }));
    });
    return [soulFile(profile), ...files]
      .filter((file) => holds(file, text))
      .map((file) => ({ kind: 'skill', profile: profile.name, location: pathOf(file) }));
  });
}

function holds(file: SkillFile, text: string): boolean {
  const bytes = unlessUnreadable(() => readSkillFile(file));
  return bytes !== undefined && (bytes.includes(text) || normalizeNewlines(decodeLeniently(bytes)).includes(text));
}
